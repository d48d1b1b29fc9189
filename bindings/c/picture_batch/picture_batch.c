// The module tensa.internal.picture_batch, which tensa/internal/preprocess/pictures.lua drives.
#include "tensa/picture_batch.h"

#include <stdlib.h>
#include <string.h>

#include "codecs/image/image_file.h"
#include "resize/resizing.h"
#include "support/values.h"

#define INPUTS_TYPE "tensa.picture-inputs"

static tensa_status load(const char *path, tensa_tensor *out) {
#ifdef HAS_IMAGE_FILES
  tensa_image_options options = {TENSA_RGB, TENSA_UINT8, true, TENSA_DEFAULT_MAX_PIXELS};
  return tensa_image_load(path, &options, out);
#else
  (void)out;
  return TENSA_FAIL(TENSA_FILE_ERROR, "%s: tensa was built without image files", path);
#endif
}

typedef struct {
  int64_t count;
  tensa_picture_input at[];
} input_list;

static void forget_failures(input_list *inputs) {
  for (int64_t i = 0; i < inputs->count; i++) {
    free(inputs->at[i].failure);
    inputs->at[i].failure = NULL;
  }
}

static int close_inputs(lua_State *L) {
  forget_failures(luaL_checkudata(L, 1, INPUTS_TYPE));
  return 0;
}

static input_list *push_inputs(lua_State *L, int list) {
  int64_t count = check_list(L, list, "the inputs");
  lua_newtable(L); // keeps the entries alive, whatever a finalizer does to the caller's list
  input_list *inputs = lua_newuserdatauv(L, sizeof *inputs + (size_t)count * sizeof *inputs->at, 0);
  inputs->count = count;
  for (int64_t i = 0; i < count; i++) {
    lua_rawgeti(L, list, i + 1);
    inputs->at[i] = lua_type(L, -1) == LUA_TSTRING
                        ? (tensa_picture_input){.path = check_text(L, -1, "a path")}
                        : (tensa_picture_input){.picture = check_tensor(L, -1, "a picture")};
    lua_rawseti(L, -3, i + 1);
  }
  luaL_setmetatable(L, INPUTS_TYPE);
  lua_toclose(L, -1);
  return inputs;
}

// Leaves the step, or nil, on the stack, and returns its position.
static int push_step(lua_State *L, int steps, const char *name) {
  if (!push_option(L, steps, name)) lua_pushnil(L);
  return lua_gettop(L);
}

static tensa_extent extent_of(lua_State *L, int step) {
  tensa_extent extent = {side_option(L, step, "height"), side_option(L, step, "width")};
  if ((extent.height > 0) != (extent.width > 0)) raise_error(L, "a size needs height and width");
  return extent;
}

static void read_steps(lua_State *L, int index, tensa_picture_steps *steps) {
  static const char *const fits[] = {
      "unchanged", "stretch", "shortest_edge", "both_edges", "inside", "letterbox", NULL};
  int resize = push_step(L, index, "resize"), crop = push_step(L, index, "crop");
  int pad = push_step(L, index, "pad");
  tensa_resizing *how = &steps->resizing;
  how->fit = choice_option(L, resize, "fit", fits);
  how->size = extent_of(L, resize);
  how->shortest_edge = side_option(L, resize, "shortest_edge");
  how->longest_edge = side_option(L, resize, "longest_edge");
  read_resize_choices(L, resize, how);
  if (how->convention == TENSA_TENSORFLOW) raise_error(L, "the resize must give uint8");
  how->crop = extent_of(L, crop);
  how->rounding = rounding_option(L, crop);
  how->fill = tensa_integer(integer_option(L, crop, "fill", 0));
  steps->pads = !lua_isnil(L, pad);
  steps->padded = extent_of(L, pad);
  steps->is_bgr = boolean_option(L, index, "bgr", false);
  steps->has_channels_last = boolean_option(L, index, "channels_last", false);
}

// For each input, {height, width} or the cause of its failure.
static void push_outcomes(lua_State *L, const input_list *inputs) {
  lua_newtable(L);
  for (int64_t i = 0; i < inputs->count; i++) {
    const tensa_picture_input *input = &inputs->at[i];
    if (input->failure)
      lua_pushstring(L, input->failure);
    else
      push_integers(L, (int64_t[]){input->size.height, input->size.width}, 2);
    lua_rawseti(L, -2, i + 1);
  }
}

static tensa_status attempt(input_list *inputs, const tensa_picture_steps *steps, bool keeps_going,
                            tensa_tensor *out) {
  forget_failures(inputs);
  return tensa_batch_pictures(inputs->at, inputs->count, steps, keeps_going, out);
}

// Takes the inputs, the steps, the bytes of their table of values, and whether to keep going.
static int run(lua_State *L) {
  take_arguments(L, 4);
  tensa_picture_steps steps = {.load = load};
  read_steps(L, 2, &steps);
  size_t length = 0;
  const char *values = luaL_checklstring(L, 3, &length);
  if (length != sizeof steps.values) raise_expected(L, 3, "the values", "float32 {3, 256}");
  memcpy(steps.values, values, length);
  input_list *inputs = push_inputs(L, 1);
  tensa_tensor *out = push_tensor(L);
  RUN(L, attempt(inputs, &steps, lua_toboolean(L, 4), out));
  push_outcomes(L, inputs);
  return 2;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_picture_batch(lua_State *L);

int luaopen_tensa_internal_picture_batch(lua_State *L) {
  static const binding functions[] = {{"run", run, 0}, {0}};
  static const binding metamethods[] = {
      {"inputs.__close", close_inputs, 0}, {"inputs.__gc", close_inputs, 0}, {0}};
  open_private_module(L, functions);
  define_type(L, INPUTS_TYPE, metamethods);
  lua_pop(L, 1);
  return 1;
}
