// audio.load, and its parallel form for the processors.
#include "codecs/audio/audio_file.h"

#include "support/arguments.h"

static int load(lua_State *L) {
  static const char *const names[] = {"rate", "max_samples", NULL};
  take_options(L, 2, names);
  const char *path = check_text(L, 1, "the path");
  int64_t wanted_rate = positive_option(L, 2, "rate", TENSA_RATE_OF_FILE), rate = 0;
  int64_t max_samples = positive_option(L, 2, "max_samples", TENSA_LIMIT_BY_SIZE);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_audio_load(path, wanted_rate, max_samples, out, &rate));
  lua_pushinteger(L, rate);
  return 2;
}

static int decode(lua_State *L) {
  static const char *const names[] = {"rate", "max_samples", NULL};
  take_options(L, 2, names);
  if (lua_type(L, 1) != LUA_TSTRING) raise_expected(L, 1, "the bytes", "a string");
  size_t size = 0;
  const char *bytes = lua_tolstring(L, 1, &size);
  int64_t wanted_rate = positive_option(L, 2, "rate", TENSA_RATE_OF_FILE), rate = 0;
  int64_t max_samples = positive_option(L, 2, "max_samples", TENSA_LIMIT_BY_SIZE);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_audio_decode(bytes, size, wanted_rate, max_samples, out, &rate));
  lua_pushinteger(L, rate);
  return 2;
}

// Takes a list of paths, a rate and a length. Gives each file's samples, or its cause of
// failure.
static int load_each(lua_State *L) {
  take_arguments(L, 3);
  int64_t count = check_list(L, 1, "the paths");
  int64_t rate = check_integer(L, 2, "the rate"), longest = check_integer(L, 3, "the length");
  tensa_audio_input *inputs = lua_newuserdatauv(L, (size_t)count * sizeof *inputs, 0);
  lua_newtable(L); // keeps the paths alive, whatever a finalizer does to the caller's list
  lua_newtable(L);
  for (int64_t i = 0; i < count; i++) {
    lua_rawgeti(L, 1, i + 1);
    const char *path = check_text(L, -1, "a path");
    lua_rawseti(L, -3, i + 1);
    inputs[i] = (tensa_audio_input){.path = path, .samples = push_tensor(L)};
    lua_rawseti(L, -2, i + 1);
  }
  RUN(L, tensa_audio_load_each(inputs, count, rate, longest));
  for (int64_t i = 0; i < count; i++) {
    if (inputs[i].status == TENSA_OK) continue;
    lua_pushstring(L, inputs[i].cause);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_audio_file(lua_State *L);

int luaopen_tensa_internal_audio_file(lua_State *L) {
  static const binding functions[] = {
      {"audio.load", load, 0}, {"audio.decode", decode, 0}, {"load_each", load_each, 0}, {0}};
  return open_module(L, functions);
}
