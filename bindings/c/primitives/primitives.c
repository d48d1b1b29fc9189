// What the array functions in tensa/internal/arrays need besides public operations.
#include "support/arguments.h"
#include "tensa/along_axis.h"
#include "tensa/linalg.h"

static int diagonal(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *tensor = check_self(L);
  tensa_axes pair = {.origin = TENSA_FROM_ONE};
  pair.count = check_integers(L, 2, "the axes", pair.at, 2);
  tensa_tensor view = *tensor;
  check_status(L, tensa_diagonal(&view, &pair));
  push_view(L, tensor, &view);
  return 1;
}

// A contiguous complex tensor as the vector of its parts, each real one before its imaginary one.
static int parts(lua_State *L) {
  take_arguments(L, 1);
  const tensa_tensor *tensor = check_self(L);
  if (tensa_dtypes[tensor->dtype].kind != TENSA_KIND_COMPLEX || !tensa_is_contiguous(tensor))
    raise_error(L, "the tensor must be complex and contiguous");
  tensa_tensor view = *tensor;
  view.dtype = tensa_dtypes[tensor->dtype].part;
  view.shape = (tensa_shape){1, {2 * tensa_element_count(&tensor->shape)}};
  view.strides[0] = 1;
  view.offset *= 2;
  push_view(L, tensor, &view);
  return 1;
}

static int search(lua_State *L) {
  take_arguments(L, 3);
  const tensa_tensor *sorted = check_self(L), *values = check_tensor(L, 2, "the values");
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_searchsorted(sorted, values, lua_toboolean(L, 3), TENSA_FROM_ONE, out));
  return 1;
}

static int factor(lua_State *L) {
  take_arguments(L, 3);
  const tensa_tensor *matrices = check_tensor(L, 1, "the matrix");
  tensa_factoring factoring = {.routine = (tensa_routine)current_binding(L)->variant};
  if (factoring.routine == TENSA_SOLVE || factoring.routine == TENSA_LSTSQ)
    factoring.right_side = check_tensor(L, 2, "the right-hand side");
  if (factoring.routine == TENSA_LSTSQ) factoring.rtol = check_number(L, 3, "rtol");
  if (factoring.routine == TENSA_QR || factoring.routine == TENSA_SVD)
    factoring.vectors =
        check_choice(L, 2, "the vectors", (const char *const[]){"thin", "full", "none", NULL});
  tensa_tensor *out[TENSA_MOST_FACTORS];
  for (int i = 0; i < TENSA_MOST_FACTORS; i++) out[i] = push_tensor(L);
  RUN(L, tensa_factor(matrices, &factoring, out));
  return TENSA_MOST_FACTORS;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_primitives(lua_State *L);

int luaopen_tensa_internal_primitives(lua_State *L) {
  static const binding functions[] = {
      {"diagonal", diagonal, 0},
      {"parts", parts, 0},
      {"search", search, 0},
      {"lu", factor, TENSA_LU},
      {"solve", factor, TENSA_SOLVE},
      {"cholesky", factor, TENSA_CHOLESKY},
      {"eigh", factor, TENSA_EIGH},
      {"qr", factor, TENSA_QR},
      {"svd", factor, TENSA_SVD},
      {"lstsq", factor, TENSA_LSTSQ},
      {0},
  };
  return open_private_module(L, functions);
}
