// Joining, splitting, tiling and padding.
#include "tensa/join.h"

#include <limits.h>

#include "core/module.h"

static int64_t optional_axis(lua_State *L, int index) {
  if (lua_istable(L, index))
    raise_expected(L, index, "the axis", "an integer from 1, not an option");
  return lua_isnil(L, index) ? 1 : check_integer(L, index, "the axis");
}

enum { CONCAT, STACK };

enum { FEW_PARTS = 8 };

// The stack keeps the handles alive, whatever a finalizer does to the caller's list: a few by
// themselves, and more in a table.
static const tensa_tensor **push_parts(lua_State *L, int64_t count, const tensa_tensor **few) {
  const tensa_tensor **parts = few;
  if (count > FEW_PARTS) {
    parts = lua_newuserdatauv(L, (size_t)count * sizeof(void *), 0);
    lua_newtable(L);
  }
  for (int64_t at = 0; at < count; at++) {
    lua_rawgeti(L, 1, at + 1);
    parts[at] = check_tensor(L, -1, "each entry of the list");
    if (parts != few) lua_rawseti(L, -2, at + 1);
  }
  return parts;
}

// Making the result may run a finalizer, and only tensors on the stack are checked after that.
static const tensa_tensor **unless_freed(lua_State *L, const tensa_tensor **parts, int64_t count) {
  for (int64_t at = 0; at < count; at++)
    if (!parts[at]->storage) raise_error(L, "a tensor has been freed during the call");
  return parts;
}

static int join(lua_State *L) {
  take_arguments(L, 2);
  int64_t count = check_list(L, 1, "the tensors"), axis = optional_axis(L, 2);
  const tensa_tensor *few[FEW_PARTS], **parts = push_parts(L, count, few);
  bool stacks = current_binding(L)->variant == STACK;
  tensa_tensor *out = push_tensor(L);
  RUN(L, (stacks ? tensa_stack : tensa_concat)(unless_freed(L, parts, count), count, axis,
                                               TENSA_FROM_ONE, out));
  return 1;
}

static int split(lua_State *L) {
  take_arguments(L, 3);
  const tensa_tensor *tensor = check_self(L);
  if (lua_type(L, 2) == LUA_TNUMBER)
    raise_expected(L, 2, "the sizes", "a list with the size of each part");
  int64_t given = to_handle(L, 2) ? tensa_element_count(&to_handle(L, 2)->shape)
                                  : check_list(L, 2, "the sizes");
  int capacity = given > INT_MAX / 8 ? INT_MAX / 8 : (int)given, axis = 0;
  int64_t *sizes = lua_newuserdatauv(L, (size_t)capacity * sizeof *sizes, 0);
  int count = check_integers(L, 2, "the sizes", sizes, capacity);
  check_status(L,
               tensa_resolve_axis(optional_axis(L, 3), TENSA_FROM_ONE, tensor->shape.ndim, &axis));
  tensa_tensor whole = *tensor;
  int64_t left = whole.shape.size[axis];
  for (int at = 0; at < count && left >= 0; at++) left = sizes[at] < 0 ? -1 : left - sizes[at];
  if (left != 0)
    raise_error(L, "the sizes must not be negative, and must add up to %I, the size of axis %d",
                (lua_Integer)whole.shape.size[axis], axis + 1);
  lua_createtable(L, count, 0);
  for (int64_t at = 0, first = 0; at < count; first += sizes[at++]) {
    tensa_tensor part = whole;
    tensa_narrow(&part, axis, first, sizes[at]);
    push_view(L, tensor, &part);
    lua_rawseti(L, -2, at + 1);
  }
  return 1;
}

// Lua's stack holds a million values.
enum { MOST_RESULTS = 100000 };

static int unstack(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *tensor = check_self(L);
  tensa_tensor part = *tensor;
  int axis = 0;
  check_status(L, tensa_resolve_axis(optional_axis(L, 2), TENSA_FROM_ONE, part.shape.ndim, &axis));
  int64_t count = part.shape.size[axis], step = part.strides[axis];
  if (count > MOST_RESULTS)
    raise_error(L, "cannot return %I parts; the limit is %d", (lua_Integer)count, MOST_RESULTS);
  tensa_move_axis(&part, axis, part.shape.ndim - 1);
  part.shape.ndim--;
  // The parts wait in a table, because making one may search the stack for freed arguments.
  lua_createtable(L, (int)count, 0);
  for (int at = 1; at <= count; at++) {
    if (at > 1) part.offset += step;
    push_view(L, tensor, &part);
    lua_rawseti(L, 3, at);
  }
  luaL_checkstack(L, (int)count, "too many parts");
  for (int at = 1; at <= count; at++) lua_rawgeti(L, 3, at);
  return (int)count;
}

static int tile(lua_State *L) {
  const tensa_tensor *tensor = check_self(L);
  tensa_shape counts;
  take_arguments(L, 2);
  counts.ndim = check_integers(L, 2, "the counts", counts.size, TENSA_MAX_RANK);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_tile(tensor, &counts, out));
  return 1;
}

static void check_widths(lua_State *L, tensa_padding *padding) {
  int64_t count = check_list(L, 2, "the widths");
  if (count > TENSA_MAX_RANK)
    raise_error(L, "there are %I pairs of widths; the limit is %d", (lua_Integer)count,
                TENSA_MAX_RANK);
  padding->count = (int)count;
  for (int axis = 0; axis < count; axis++) {
    int64_t pair[2];
    lua_rawgeti(L, 2, axis + 1);
    if (check_integers(L, -1, "a pair of widths", pair, 2) != 2)
      raise_error(L, "the widths of axis %d must be {before, after}", axis + 1);
    lua_pop(L, 1);
    padding->before[axis] = pair[0];
    padding->after[axis] = pair[1];
  }
}

static int pad(lua_State *L) {
  take_options(L, 3, (const char *const[]){"mode", "value", NULL});
  const tensa_tensor *tensor = check_self(L);
  tensa_padding padding = {.mode = TENSA_PAD_CONSTANT, .value = tensa_zero(tensor->dtype)};
  check_widths(L, &padding);
  if (push_option(L, 3, "mode"))
    padding.mode =
        check_choice(L, -1, "mode", (const char *const[]){"constant", "edge", "reflect", NULL});
  if (push_option(L, 3, "value")) {
    if (padding.mode != TENSA_PAD_CONSTANT)
      raise_error(L, "value only applies to the mode \"constant\"");
    padding.value = check_element(L, -1, "value");
  }
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_pad(tensor, &padding, out));
  return 1;
}

const binding join_functions[] = {{"concat", join, CONCAT}, {"stack", join, STACK}, {0}};
const binding join_methods[] = {
    {"split", split, 0}, {"unstack", unstack, 0}, {"tile", tile, 0}, {"pad", pad, 0}, {0}};
