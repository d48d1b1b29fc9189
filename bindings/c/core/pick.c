// Reading and writing at positions that are themselves a tensor.
#include "tensa/pick.h"

#include "core/module.h"
#include "tensa/copy.h"

// Argument 2, which may also be a table or a number.
static tensa_tensor *check_positions(lua_State *L, const tensa_tensor *tensor) {
  static const tensa_dtype dtypes[] = {TENSA_BOOL, TENSA_INT64, TENSA_INT64, TENSA_INT64};
  bool is_literal = lua_istable(L, 2) || lua_type(L, 2) == LUA_TNUMBER;
  return is_literal ? push_literal_on(L, 2, dtypes, tensa_device_of(tensor))
                    : check_tensor(L, 2, "the positions");
}

// The option `origin` is for the positions only, but the core has one for them and the axis.
static tensa_origin check_origin(lua_State *L, int options, const tensa_tensor *tensor,
                                 int64_t *axis) {
  int64_t origin = integer_option(L, options, "origin", 1);
  if (origin != 0 && origin != 1)
    raise_error(L, "origin must be 0 or 1, got %I", (lua_Integer)origin);
  int resolved = 0;
  check_status(L, tensa_resolve_axis(*axis, TENSA_FROM_ONE, tensor->shape.ndim, &resolved));
  *axis = resolved + origin;
  return (tensa_origin)origin;
}

enum { SAME_FOR_ALL_LINES, OWN_FOR_EACH_LINE };

static int take(lua_State *L) {
  take_options(L, 4, (const char *const[]){"origin", NULL});
  bool is_along = current_binding(L)->variant == OWN_FOR_EACH_LINE;
  const tensa_tensor *tensor = check_self(L);
  int64_t axis = is_along && lua_isnil(L, 3) ? -1 : check_axis_of(L, 3, tensor);
  tensa_origin origin = check_origin(L, 4, tensor, &axis);
  tensa_tensor *positions = check_positions(L, tensor), *out = push_tensor(L);
  RUN(L, (is_along ? tensa_take_along_axis : tensa_take)(tensor, positions, axis, origin, out));
  release_if_literal(L, positions, 2);
  return 1;
}

// A view that cannot be flattened is copied, and the copy is written back.
static tensa_status put_flat(const tensa_tensor *target, const tensa_tensor *positions,
                             const tensa_tensor *value, tensa_origin origin) {
  TENSA_SCOPED tensa_tensor flat = {0}, shaped = {0};
  TENSA_TRY(tensa_check_writable(target));
  TENSA_TRY(tensa_reshape(target, &(tensa_shape){1, {-1}}, &flat));
  TENSA_TRY(tensa_put(&flat, positions, value, -1, origin));
  if (flat.storage == target->storage) return TENSA_OK;
  TENSA_TRY(tensa_reshape(&flat, &target->shape, &shaped));
  return tensa_assign(target, &shaped);
}

static int put(lua_State *L) {
  take_options(L, 5, (const char *const[]){"origin", NULL});
  bool is_along = current_binding(L)->variant == OWN_FOR_EACH_LINE;
  const tensa_tensor *target = check_self(L);
  int64_t axis = lua_isnil(L, 4) ? -1 : check_integer(L, 4, "the axis");
  tensa_origin origin = check_origin(L, 5, target, &axis);
  tensa_tensor *positions = check_positions(L, target), *value = check_assigned(L, target, 3);
  if (!is_along && lua_isnil(L, 4))
    RUN(L, put_flat(target, positions, value, origin));
  else
    RUN(L, (is_along ? tensa_put_along_axis : tensa_put)(target, positions, value, axis, origin));
  release_if_literal(L, positions, 2);
  release_if_literal(L, value, 3);
  lua_settop(L, 1);
  return 1;
}

static int nonzero(lua_State *L) {
  take_arguments(L, 1);
  const tensa_tensor *tensor = check_self(L);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_nonzero(tensor, TENSA_FROM_ONE, out));
  return 1;
}

const binding pick_methods[] = {
    {"take", take, SAME_FOR_ALL_LINES},
    {"take_along_axis", take, OWN_FOR_EACH_LINE},
    {"put", put, SAME_FOR_ALL_LINES},
    {"put_along_axis", put, OWN_FOR_EACH_LINE},
    {"nonzero", nonzero, 0},
    {0},
};
