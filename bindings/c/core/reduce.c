// Reductions, on tensors and on tracers.
#include "core/fuse.h"

static int reduce(lua_State *L) {
  static const char *const plain_options[] = {"keepdims", NULL}, *const spread_options[] = {
                                                                     "keepdims", "ddof", NULL};
  tensa_reducer reducer = (tensa_reducer)current_binding(L)->variant;
  take_options(L, 3, reducer == TENSA_VAR || reducer == TENSA_STD ? spread_options : plain_options);
  if (reducer >= TENSA_ARGMIN && !lua_isnil(L, 2)) check_integer(L, 2, "the axis");
  tensa_axes axes;
  tensa_reduction reduction = {
      .reducer = reducer, .axes = optional_axes(L, 2, &axes), .origin = TENSA_FROM_ONE};
  reduction.keepdims = boolean_option(L, 3, "keepdims", false);
  reduction.is_number = !reduction.axes && !reduction.keepdims;
  reduction.ddof = integer_option(L, 3, "ddof", 0);

  tensa_tensor *out = push_tensor(L);
  const tracer *traced = to_tracer(L, 1);
  if (traced)
    RUN(L, tensa_evaluate_reduction(to_tracer(L, 1)->owner->expression, &traced->value, &reduction,
                                    out));
  else
    RUN(L, tensa_reduce(check_self(L), &reduction, out));
  if (reduction.is_number) unwrap_element(L);
  if (traced) wrap_reduction(L, 1);
  return 1;
}

const binding reduction_methods[] = {
    {"sum", reduce, TENSA_SUM},       {"prod", reduce, TENSA_PROD},
    {"mean", reduce, TENSA_MEAN},     {"var", reduce, TENSA_VAR},
    {"std", reduce, TENSA_STD},       {"min", reduce, TENSA_MIN},
    {"max", reduce, TENSA_MAX},       {"nanmin", reduce, TENSA_NANMIN},
    {"nanmax", reduce, TENSA_NANMAX}, {"any", reduce, TENSA_ANY},
    {"all", reduce, TENSA_ALL},       {"argmin", reduce, TENSA_ARGMIN},
    {"argmax", reduce, TENSA_ARGMAX}, {0},
};
