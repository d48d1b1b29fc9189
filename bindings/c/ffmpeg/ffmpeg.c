// video.load and video.decode, and the plugin with which audio.load reads FFmpeg's containers.
#include "codecs/audio/codec.h"
#include "codecs/image/image_file.h"
#include "codecs/video/video_file.h"
#include "support/media_arguments.h"
#include "support/plugins.h"

static tensa_video_options take_video_options(lua_State *L) {
  static const char *const names[] = {"frames", "fps", "start", "duration", "max_pixels", NULL};
  take_options(L, 2, names);
  tensa_video_options options = {
      .frames = positive_option(L, 2, "frames", 0),
      .max_pixels = positive_option(L, 2, "max_pixels", TENSA_DEFAULT_MAX_PIXELS),
  };
  take_time_range(L, 2, &options.start, &options.duration);
  if (!push_option(L, 2, "fps")) return options;
  options.fps = check_number(L, -1, "fps");
  if (!(options.fps > 0 && isfinite(options.fps)))
    raise_expected(L, -1, "fps", "positive and finite");
  if (options.frames > 0) raise_error(L, "give frames or fps, not both");
  return options;
}

static int load(lua_State *L) {
  tensa_video_options options = take_video_options(L);
  const char *path = check_text(L, 1, "the path");
  tensa_tensor *frames = push_tensor(L), *times = push_tensor(L);
  RUN(L, tensa_video_load(path, &options, frames, times));
  return 2;
}

static int decode(lua_State *L) {
  tensa_video_options options = take_video_options(L);
  byte_span bytes = check_bytes(L, 1);
  tensa_tensor *frames = push_tensor(L), *times = push_tensor(L);
  RUN(L, tensa_video_decode(bytes.data, bytes.size, &options, frames, times));
  return 2;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_ffmpeg(lua_State *L);

int luaopen_tensa_internal_ffmpeg(lua_State *L) {
  static const binding functions[] = {{"video.load", load, 0}, {"video.decode", decode, 0}, {0}};
  static audio_decoder *const decoder = decode_with_ffmpeg;
  open_module(L, functions);
  return export_plugin(L, (const void *)&decoder);
}
