// Methods that work along one axis: running sums, softmax, ordering and picking.
#include "tensa/along_axis.h"

#include "core/module.h"
#include "tensa/pick.h"

enum { CUMSUM, SOFTMAX };

static int transform_lines(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *tensor = check_self(L);
  int64_t axis = check_axis_of(L, 2, tensor);
  bool is_sum = current_binding(L)->variant == CUMSUM;
  tensa_tensor *out = push_tensor(L);
  RUN(L, (is_sum ? tensa_cumsum : tensa_softmax)(tensor, axis, TENSA_FROM_ONE, out));
  return 1;
}

enum { VALUES, POSITIONS };

static int sort(lua_State *L) {
  take_options(L, 3, (const char *const[]){"descending", NULL});
  const tensa_tensor *tensor = check_self(L);
  tensa_ordering ordering = {.axis = check_axis_of(L, 2, tensor), .origin = TENSA_FROM_ONE};
  ordering.descending = boolean_option(L, 3, "descending", false);
  bool wants_values = current_binding(L)->variant == VALUES;
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_sort(tensor, &ordering, wants_values ? out : NULL, wants_values ? NULL : out));
  return 1;
}

static int topk(lua_State *L) {
  take_arguments(L, 3);
  const tensa_tensor *tensor = check_self(L);
  tensa_ordering ordering = {.origin = TENSA_FROM_ONE,
                             .descending = true,
                             .partial = true,
                             .keep = check_integer(L, 2, "k")};
  ordering.axis = check_axis_of(L, 3, tensor);
  tensa_tensor *values = push_tensor(L), *positions = push_tensor(L);
  RUN(L, tensa_sort(tensor, &ordering, values, positions));
  return 2;
}

static int take(lua_State *L) {
  static const tensa_dtype dtypes[] = {TENSA_BOOL, TENSA_INT64, TENSA_INT64, TENSA_INT64};
  take_arguments(L, 3);
  const tensa_tensor *tensor = check_self(L);
  int64_t axis = check_axis_of(L, 3, tensor);
  bool is_literal = lua_istable(L, 2) || lua_type(L, 2) == LUA_TNUMBER;
  tensa_tensor *positions = is_literal ? push_literal_on(L, 2, dtypes, tensa_device_of(tensor))
                                       : check_tensor(L, 2, "the positions");
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_take(tensor, positions, axis, TENSA_FROM_ONE, out));
  if (is_literal) tensa_release(positions);
  return 1;
}

static int nonzero(lua_State *L) {
  take_arguments(L, 1);
  const tensa_tensor *tensor = check_self(L);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_nonzero(tensor, TENSA_FROM_ONE, out));
  return 1;
}

const binding axis_methods[] = {
    {"cumsum", transform_lines, CUMSUM},
    {"softmax", transform_lines, SOFTMAX},
    {"sort", sort, VALUES},
    {"argsort", sort, POSITIONS},
    {"topk", topk, 0},
    {"take", take, 0},
    {"nonzero", nonzero, 0},
    {0},
};
