// Methods that work along one axis: running sums and products, softmax, ordering and counting.
#include "tensa/along_axis.h"

#include "core/module.h"

enum { CUMSUM, CUMPROD, SOFTMAX };

static int transform_lines(lua_State *L) {
  static __typeof__(tensa_cumsum) *const functions[] = {tensa_cumsum, tensa_cumprod, tensa_softmax};
  take_arguments(L, 2);
  const tensa_tensor *tensor = check_self(L);
  int64_t axis = check_axis_of(L, 2, tensor);
  tensa_tensor *out = push_tensor(L);
  RUN(L, functions[current_binding(L)->variant](tensor, axis, TENSA_FROM_ONE, out));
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

static int bincount(lua_State *L) {
  take_options(L, 2, (const char *const[]){"weights", "minlength", NULL});
  const tensa_tensor *labels = check_self(L), *weights = NULL;
  int64_t least_length = integer_option(L, 2, "minlength", 0);
  if (least_length < 0) raise_error(L, "minlength must not be negative");
  if (push_option(L, 2, "weights"))
    weights = lua_istable(L, -1)
                  ? push_literal_on(L, lua_gettop(L), literal_dtypes, tensa_device_of(labels))
                  : check_tensor(L, -1, "weights");
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_bincount(labels, weights, least_length, out));
  return 1;
}

const binding axis_methods[] = {
    {"cumsum", transform_lines, CUMSUM},
    {"cumprod", transform_lines, CUMPROD},
    {"softmax", transform_lines, SOFTMAX},
    {"sort", sort, VALUES},
    {"argsort", sort, POSITIONS},
    {"topk", topk, 0},
    {"bincount", bincount, 0},
    {0},
};
