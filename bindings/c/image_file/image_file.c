// image.load, image.decode and image.save.
#include "codecs/image/image_file.h"

#include "support/arguments.h"

static tensa_image_options take_image_options(lua_State *L) {
  static const char *const names[] = {"mode", "exif", "dtype", "max_pixels", NULL};
  static const char *const mode_names[] = {"rgb", "gray", "rgba", NULL};
  static const tensa_image_mode modes[] = {TENSA_RGB, TENSA_GRAY, TENSA_RGBA};
  static const char *const dtype_names[] = {"uint8", "uint16", NULL};
  static const tensa_dtype dtypes[] = {TENSA_UINT8, TENSA_UINT16};
  take_options(L, 2, names);
  return (tensa_image_options){
      .mode = modes[choice_option(L, 2, "mode", mode_names)],
      .dtype = dtypes[choice_option(L, 2, "dtype", dtype_names)],
      .upright = boolean_option(L, 2, "exif", true),
      .max_pixels = positive_option(L, 2, "max_pixels", TENSA_DEFAULT_MAX_PIXELS),
  };
}

static int load(lua_State *L) {
  tensa_image_options options = take_image_options(L);
  const char *path = check_text(L, 1, "the path");
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_image_load(path, &options, out));
  return 1;
}

static int decode(lua_State *L) {
  tensa_image_options options = take_image_options(L);
  if (lua_type(L, 1) != LUA_TSTRING) raise_expected(L, 1, "the bytes", "a string");
  size_t size = 0;
  const char *bytes = lua_tolstring(L, 1, &size);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_image_decode(bytes, size, &options, out));
  return 1;
}

static int save(lua_State *L) {
  static const char *const names[] = {"quality", NULL};
  take_options(L, 3, names);
  const char *path = check_text(L, 1, "the path");
  int64_t quality = integer_option(L, 3, "quality", TENSA_DEFAULT_JPEG_QUALITY);
  RUN(L, tensa_image_save(path, check_tensor(L, 2, "the image"), quality));
  return 0;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_image_file(lua_State *L);

int luaopen_tensa_internal_image_file(lua_State *L) {
  static const binding functions[] = {
      {"image.load", load, 0}, {"image.decode", decode, 0}, {"image.save", save, 0}, {0}};
  return open_module(L, functions);
}
