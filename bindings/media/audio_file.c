// audio.load.
#include "tensa/audio_file.h"

#include "media/module.h"

static int load(lua_State *L) {
  static const char *const names[] = {"rate", NULL};
  take_options(L, 2, names);
  const char *path = check_text(L, 1, "the path");
  int64_t wanted_rate = positive_option(L, 2, "rate", TENSA_RATE_OF_FILE), rate = 0;
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_audio_load(path, wanted_rate, out, &rate));
  lua_pushinteger(L, rate);
  return 2;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_audio_file(lua_State *L);

int luaopen_tensa_internal_audio_file(lua_State *L) {
  static const binding functions[] = {{"audio.load", load, 0}, {0}};
  return open_media_module(L, functions);
}
