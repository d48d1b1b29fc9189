// audio.load, audio.decode, audio.save and audio.resample.
#include "codecs/audio/audio_file.h"

#include "support/media_arguments.h"
#include "support/plugins.h"

static tensa_audio_options take_audio_options(lua_State *L) {
  static const char *const names[] = {"rate", "start", "duration", "mono", "max_samples", NULL};
  take_options(L, 2, names);
  tensa_audio_options options = {
      .rate = positive_option(L, 2, "rate", TENSA_RATE_OF_FILE),
      .max_samples = positive_option(L, 2, "max_samples", TENSA_LIMIT_BY_SIZE),
      .mono = boolean_option(L, 2, "mono", true),
      .plugins = plugins_of(L),
  };
  take_time_range(L, 2, &options.start, &options.duration);
  return options;
}

static int load(lua_State *L) {
  tensa_audio_options options = take_audio_options(L);
  const char *path = check_text(L, 1, "the path");
  tensa_tensor *out = push_tensor(L);
  int64_t rate = 0;
  RUN(L, tensa_audio_load(path, &options, out, &rate));
  lua_pushinteger(L, rate);
  return 2;
}

static int decode(lua_State *L) {
  tensa_audio_options options = take_audio_options(L);
  byte_span bytes = check_bytes(L, 1);
  tensa_tensor *out = push_tensor(L);
  int64_t rate = 0;
  RUN(L, tensa_audio_decode(bytes.data, bytes.size, &options, out, &rate));
  lua_pushinteger(L, rate);
  return 2;
}

static int64_t check_rate(lua_State *L, int index, const char *what) {
  int64_t rate = check_integer(L, index, what);
  if (rate < 1) raise_expected(L, index, what, "positive");
  return rate;
}

static int save(lua_State *L) {
  static const char *const names[] = {"bits", NULL};
  take_options(L, 4, names);
  const char *path = check_text(L, 1, "the path");
  int64_t rate = check_rate(L, 3, "the rate");
  int64_t bits = positive_option(L, 4, "bits", TENSA_DEPTH_OF_FORMAT);
  RUN(L, tensa_audio_save(path, check_tensor(L, 2, "the samples"), rate, bits));
  return 0;
}

static int resample(lua_State *L) {
  take_arguments(L, 3);
  int64_t from = check_rate(L, 2, "the old rate"), to = check_rate(L, 3, "the new rate");
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_audio_resample(check_tensor(L, 1, "the samples"), from, to, out));
  return 1;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_audio_file(lua_State *L);

int luaopen_tensa_internal_audio_file(lua_State *L) {
  static const binding functions[] = {{"audio.load", load, 0},
                                      {"audio.decode", decode, 0},
                                      {"audio.save", save, 0},
                                      {"audio.resample", resample, 0},
                                      {0}};
  return open_module(L, functions);
}
