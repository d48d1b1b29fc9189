// image.resize, image.center_crop and image.letterbox.
#include "resize/resizing.h"
#include "support/values.h"

enum { LETTERBOX_GRAY = 114 };

static const tensa_tensor *check_image(lua_State *L) { return check_tensor(L, 1, "the image"); }

static tensa_extent check_extent(lua_State *L) {
  int64_t height = check_side(L, 2, "the height");
  return (tensa_extent){height, check_side(L, 3, "the width")};
}

static int push_resized(lua_State *L, const tensa_tensor *image, const tensa_resizing *how) {
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_resize(image, how, out));
  return 1;
}

static int resize(lua_State *L) {
  static const char *const names[] = {"height", "width", "shortest_edge", "filter", "convention",
                                      "alpha",  NULL};
  take_options(L, 2, names);
  const tensa_tensor *image = check_image(L);
  tensa_resizing how = {.size = {side_option(L, 2, "height"), side_option(L, 2, "width")},
                        .shortest_edge = side_option(L, 2, "shortest_edge")};
  how.fit = how.shortest_edge ? TENSA_FIT_SHORTEST_EDGE : TENSA_FIT_STRETCH;
  int sides_given = (how.size.height > 0) + (how.size.width > 0);
  if (sides_given != (how.shortest_edge ? 0 : 2))
    raise_error(L, "the options must give either height and width, or shortest_edge");
  read_resize_choices(L, 2, &how);
  return push_resized(L, image, &how);
}

static int center_crop(lua_State *L) {
  take_options(L, 4, (const char *const[]){"rounding", NULL});
  const tensa_tensor *image = check_image(L);
  tensa_resizing how = {.crop = check_extent(L)};
  how.rounding = rounding_option(L, 4);
  return push_resized(L, image, &how);
}

static int letterbox(lua_State *L) {
  take_options(L, 4, (const char *const[]){"value", NULL});
  const tensa_tensor *image = check_image(L);
  tensa_resizing how = {.fit = TENSA_FIT_LETTERBOX,
                        .convention = TENSA_OPENCV,
                        .rounding = TENSA_ROUND_EVEN,
                        .fill = tensa_integer(LETTERBOX_GRAY)};
  how.size = how.crop = check_extent(L);
  if (push_option(L, 4, "value")) how.fill = check_scalar(L, -1, "value");
  tensa_placement place;
  check_status(L, tensa_place(&image->shape, &how, &place));
  push_resized(L, image, &how);
  lua_createtable(L, 0, 3);
  lua_pushnumber(L, place.scale);
  lua_setfield(L, -2, "scale");
  lua_pushinteger(L, -place.top);
  lua_setfield(L, -2, "top");
  lua_pushinteger(L, -place.left);
  lua_setfield(L, -2, "left");
  return 2;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_resize(lua_State *L);

int luaopen_tensa_internal_resize(lua_State *L) {
  static const binding functions[] = {{"image.resize", resize, 0},
                                      {"image.center_crop", center_crop, 0},
                                      {"image.letterbox", letterbox, 0},
                                      {0}};
  return open_module(L, functions);
}
