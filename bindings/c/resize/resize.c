// image.resize, image.center_crop and image.letterbox.
#include "resize/resizing.h"
#include "support/values.h"
#include "tensa/copy.h"

enum { LETTERBOX_GRAY = 114 };

typedef struct {
  tensa_tensor view; // with its channels last
  bool has_channels_first;
} image_argument;

static image_argument check_image(lua_State *L, int options) {
  static const char *const layouts[] = {"hwc", "chw", NULL};
  image_argument image = {*check_tensor(L, 1, "the image"),
                          choice_option(L, options, "layout", layouts) == 1};
  const tensa_shape *shape = &image.view.shape;
  if (shape->ndim < 3) return image;
  const int64_t *size = &shape->size[shape->ndim - 3];
  if (size[0] <= 4 && size[2] > 4 && !push_option(L, options, "layout"))
    raise_error(L, "the shape %s looks like channels first; give layout = \"chw\" or \"hwc\"",
                tensa_shape_text(shape).text);
  if (image.has_channels_first) tensa_move_axis(&image.view, shape->ndim - 3, shape->ndim - 1);
  return image;
}

static tensa_extent check_extent(lua_State *L) {
  int64_t height = check_side(L, 2, "the height");
  return (tensa_extent){height, check_side(L, 3, "the width")};
}

static tensa_status resize_in_layout(const image_argument *image, const tensa_resizing *how,
                                     tensa_tensor *out) {
  if (!image->has_channels_first) return tensa_resize(&image->view, how, out);
  TENSA_SCOPED tensa_tensor resized = {0};
  TENSA_TRY(tensa_resize(&image->view, how, &resized));
  tensa_move_axis(&resized, resized.shape.ndim - 1, resized.shape.ndim - 3);
  return tensa_clone(&resized, out);
}

static int push_resized(lua_State *L, const image_argument *image, const tensa_resizing *how) {
  tensa_tensor *out = push_tensor(L);
  RUN(L, resize_in_layout(image, how, out));
  return 1;
}

static int resize(lua_State *L) {
  static const char *const names[] = {"height", "width", "shortest_edge", "filter", "convention",
                                      "alpha",  "crop",  "rounding",      "layout", NULL};
  take_options(L, 2, names);
  image_argument image = check_image(L, 2);
  tensa_resizing how = {.size = {side_option(L, 2, "height"), side_option(L, 2, "width")},
                        .shortest_edge = side_option(L, 2, "shortest_edge")};
  how.fit = how.shortest_edge ? TENSA_FIT_SHORTEST_EDGE : TENSA_FIT_STRETCH;
  int sides_given = (how.size.height > 0) + (how.size.width > 0);
  if (sides_given != (how.shortest_edge ? 0 : 2))
    raise_error(L, "the options must give either height and width, or shortest_edge");
  read_resize_choices(L, 2, &how);
  how.rounding = rounding_option(L, 2);
  if (push_option(L, 2, "crop")) {
    int64_t sides[2];
    int crop = lua_gettop(L);
    if (check_integers(L, crop, "crop", sides, 2) != 2 || sides[0] < 1 || sides[1] < 1)
      raise_expected(L, crop, "crop", "a positive {height, width}");
    how.crop = (tensa_extent){sides[0], sides[1]};
  }
  return push_resized(L, &image, &how);
}

static int center_crop(lua_State *L) {
  take_options(L, 4, (const char *const[]){"rounding", "layout", NULL});
  image_argument image = check_image(L, 4);
  tensa_resizing how = {.crop = check_extent(L)};
  how.rounding = rounding_option(L, 4);
  return push_resized(L, &image, &how);
}

static int letterbox(lua_State *L) {
  take_options(L, 4, (const char *const[]){"value", "layout", NULL});
  image_argument image = check_image(L, 4);
  tensa_resizing how = {.fit = TENSA_FIT_LETTERBOX,
                        .convention = TENSA_OPENCV,
                        .rounding = TENSA_ROUND_EVEN,
                        .fill = tensa_integer(LETTERBOX_GRAY)};
  how.size = how.crop = check_extent(L);
  if (push_option(L, 4, "value")) how.fill = check_scalar(L, -1, "value");
  tensa_placement place;
  check_status(L, tensa_place(&image.view.shape, &how, &place));
  push_resized(L, &image, &how);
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
