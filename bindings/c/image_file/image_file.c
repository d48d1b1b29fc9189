// image.load, image.decode, image.save and image.encode.
#include "codecs/image/image_file.h"

#include "support/media_arguments.h"
#include "support/plugins.h"

// One level for gray, or red, green and blue.
static void take_background(lua_State *L, tensa_image_options *options) {
  options->has_background = push_option(L, 2, "background");
  if (!options->has_background) return;
  int64_t levels[3];
  int count = check_integers(L, -1, "background", levels, 3);
  for (int c = 0; c < 3; c++) {
    int64_t level = count == 1 ? levels[0] : count == 3 ? levels[c] : -1;
    if (level < 0 || level > UINT8_MAX)
      raise_error(L, "background must be one level or three, each from 0 to 255");
    options->background[c] = (uint8_t)level;
  }
  lua_settop(L, 2);
}

// The option `resize` is the work of tensa/internal/image/resizing.lua, and puts these on the
// stack. The last is nil until the image's size is known.
enum { RESIZE_OPTIONS = 3, PLAN_FUNCTION, RESIZE_FUNCTION };

// Raises no error, which would jump over the decoder.
static tensa_status plan_resize(void *context, image_region *region) {
  lua_State *L = context;
  lua_pushvalue(L, PLAN_FUNCTION);
  lua_pushinteger(L, region->bottom);
  lua_pushinteger(L, region->right);
  lua_pushvalue(L, RESIZE_OPTIONS);
  if (lua_pcall(L, 3, 5, 0) != LUA_OK) {
    const char *cause = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "interrupted";
    tensa_status status = TENSA_REJECT("resize: %s", cause);
    lua_pop(L, 1);
    return status;
  }
  *region = (image_region){lua_tointeger(L, -4), lua_tointeger(L, -3), lua_tointeger(L, -2),
                           lua_tointeger(L, -1)};
  lua_pop(L, 4);
  lua_replace(L, RESIZE_FUNCTION);
  return TENSA_OK;
}

static void take_resize(lua_State *L, tensa_image_options *options) {
  if (!push_option(L, 2, "resize")) return;
  push_lua_module(L, "tensa.internal.image.resizing");
  lua_getfield(L, -1, "plan");
  lua_remove(L, -2);
  lua_pushnil(L);
  options->chooser = (region_chooser){plan_resize, L};
}

// Frees the whole image, so that the next file gets its buffer while it is warm.
static int finish_loading(lua_State *L, const tensa_image_options *options, tensa_tensor *image) {
  if (!options->chooser.narrow) return 1;
  // Only a decoder that can skip pixels has asked for the plan.
  image_region whole = {0, 0, image->shape.size[0], image->shape.size[1]};
  tensa_status status = lua_isnil(L, RESIZE_FUNCTION) ? plan_resize(L, &whole) : TENSA_OK;
  if (status != TENSA_OK) free_handle(L, image);
  check_status(L, status);
  lua_pushvalue(L, RESIZE_FUNCTION);
  lua_pushvalue(L, -2);
  int outcome = lua_pcall(L, 1, 1, 0);
  free_handle(L, image);
  if (outcome != LUA_OK) raise_error(L, "resize: %s", luaL_tolstring(L, -1, NULL));
  return 1;
}

static tensa_image_options take_image_options(lua_State *L) {
  static const char *const names[] = {"mode",      "exif",       "dtype",  "max_pixels",
                                      "truncated", "background", "resize", NULL};
  static const char *const mode_names[] = {"rgb", "gray", "rgba", NULL};
  static const tensa_image_mode modes[] = {TENSA_RGB, TENSA_GRAY, TENSA_RGBA};
  static const char *const dtype_names[] = {"uint8", "uint16", NULL};
  static const tensa_dtype dtypes[] = {TENSA_UINT8, TENSA_UINT16};
  take_options(L, 2, names);
  tensa_image_options options = {
      .mode = modes[choice_option(L, 2, "mode", mode_names)],
      .dtype = dtypes[choice_option(L, 2, "dtype", dtype_names)],
      .upright = boolean_option(L, 2, "exif", true),
      .max_pixels = positive_option(L, 2, "max_pixels", TENSA_DEFAULT_MAX_PIXELS),
      .truncated = boolean_option(L, 2, "truncated", false),
      .plugins = plugins_of(L),
  };
  take_background(L, &options);
  take_resize(L, &options);
  return options;
}

static int load(lua_State *L) {
  tensa_image_options options = take_image_options(L);
  const char *path = check_text(L, 1, "the path");
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_image_load(path, &options, out));
  return finish_loading(L, &options, out);
}

static int decode(lua_State *L) {
  tensa_image_options options = take_image_options(L);
  byte_span bytes = check_bytes(L, 1);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_image_decode(bytes.data, bytes.size, &options, out));
  return finish_loading(L, &options, out);
}

static int save(lua_State *L) {
  static const char *const names[] = {"quality", NULL};
  take_options(L, 3, names);
  const char *path = check_text(L, 1, "the path");
  int64_t quality = integer_option(L, 3, "quality", TENSA_DEFAULT_JPEG_QUALITY);
  RUN(L, tensa_image_save(path, check_tensor(L, 2, "the image"), quality));
  return 0;
}

static int encode(lua_State *L) {
  static const char *const names[] = {"quality", NULL};
  static const char *const formats[] = {"png", "jpeg", "jpg", NULL};
  take_options(L, 3, names);
  bool is_jpeg = !lua_isnil(L, 2) && check_choice(L, 2, "the format", formats) > 0;
  int64_t quality = integer_option(L, 3, "quality", TENSA_DEFAULT_JPEG_QUALITY);
  tensa_tensor *file = push_tensor(L);
  RUN(L, tensa_image_encode(check_tensor(L, 1, "the image"), is_jpeg ? TENSA_JPEG : TENSA_PNG,
                            quality, file));
  lua_pushlstring(L, tensa_host_data(file), (size_t)file->shape.size[0]);
  free_handle(L, file);
  return 1;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_image_file(lua_State *L);

int luaopen_tensa_internal_image_file(lua_State *L) {
  static const binding functions[] = {{"image.load", load, 0},
                                      {"image.decode", decode, 0},
                                      {"image.save", save, 0},
                                      {"image.encode", encode, 0},
                                      {0}};
  return open_module(L, functions);
}
