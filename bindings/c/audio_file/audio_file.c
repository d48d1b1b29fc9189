// audio.load and audio.decode.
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

__attribute__((visibility("default"))) int luaopen_tensa_internal_audio_file(lua_State *L);

int luaopen_tensa_internal_audio_file(lua_State *L) {
  static const binding functions[] = {{"audio.load", load, 0}, {"audio.decode", decode, 0}, {0}};
  return open_module(L, functions);
}
