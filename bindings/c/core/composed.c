// The array functions that are written in Lua, in tensa/internal/arrays. Each file there is loaded
// at the first call of one of its functions.
#include <string.h>

#include "core/module.h"
#include "support/collector.h"

enum {
  CREATION,
  SHAPES,
  ELEMENTWISE,
  REDUCTIONS,
  QUANTILES,
  STATISTICS,
  SETS,
  PRODUCTS,
  EINSUM,
  LINALG,
  FFT
};

static const char *const modules[] = {
    [CREATION] = "tensa.internal.arrays.creation",
    [SHAPES] = "tensa.internal.arrays.shapes",
    [ELEMENTWISE] = "tensa.internal.arrays.elementwise",
    [REDUCTIONS] = "tensa.internal.arrays.reductions",
    [QUANTILES] = "tensa.internal.arrays.quantiles",
    [STATISTICS] = "tensa.internal.arrays.statistics",
    [SETS] = "tensa.internal.arrays.sets",
    [PRODUCTS] = "tensa.internal.arrays.products",
    [EINSUM] = "tensa.internal.arrays.einsum",
    [LINALG] = "tensa.internal.arrays.linalg",
    [FFT] = "tensa.internal.arrays.fft",
};

int call_in_own_name(lua_State *L) {
  collector *state = collector_of(L);
  state->composed_calls++;
  lua_insert(L, 1);
  int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
  state->composed_calls--;
  if (status != LUA_OK) raise_error(L, "%s", luaL_tolstring(L, -1, NULL));
  return lua_gettop(L);
}

static int call_composed(lua_State *L) {
  const binding *entry = current_binding(L);
  const char *dot = strchr(entry->name, '.');
  push_lua_module(L, modules[entry->variant]);
  lua_getfield(L, -1, dot ? dot + 1 : entry->name);
  lua_remove(L, -2);
  lua_Debug function;
  lua_pushvalue(L, -1);
  lua_getinfo(L, ">u", &function);
  // Lua would drop extra arguments in silence.
  if (!function.isvararg) reject_extra_arguments(L, function.nparams, lua_gettop(L) - 1);
  return call_in_own_name(L);
}

const binding composed_methods[] = {
    {"zeros_like", call_composed, CREATION},
    {"ones_like", call_composed, CREATION},
    {"full_like", call_composed, CREATION},
    {"tril", call_composed, CREATION},
    {"triu", call_composed, CREATION},
    {"diag", call_composed, CREATION},
    {"one_hot", call_composed, CREATION},
    {"moveaxis", call_composed, SHAPES},
    {"roll", call_composed, SHAPES},
    {"repeat", call_composed, SHAPES},
    {"rot90", call_composed, SHAPES},
    {"isclose", call_composed, ELEMENTWISE},
    {"nan_to_num", call_composed, ELEMENTWISE},
    {"median", call_composed, QUANTILES},
    {"quantile", call_composed, QUANTILES},
    {"nansum", call_composed, REDUCTIONS},
    {"nanmean", call_composed, REDUCTIONS},
    {"nanstd", call_composed, REDUCTIONS},
    {"count_nonzero", call_composed, REDUCTIONS},
    {"logsumexp", call_composed, REDUCTIONS},
    {"norm", call_composed, REDUCTIONS},
    {"diff", call_composed, STATISTICS},
    {"cov", call_composed, STATISTICS},
    {"corrcoef", call_composed, STATISTICS},
    {"histogram", call_composed, STATISTICS},
    {"interp", call_composed, STATISTICS},
    {"unique", call_composed, SETS},
    {"isin", call_composed, SETS},
    {"searchsorted", call_composed, SETS},
    {"dot", call_composed, PRODUCTS},
    {"outer", call_composed, PRODUCTS},
    {"tensordot", call_composed, PRODUCTS},
    {"trace", call_composed, PRODUCTS},
    {0},
};

const binding composed_functions[] = {
    {"meshgrid", call_composed, CREATION}, {"einsum", call_composed, EINSUM}, {0}};

const binding linalg_functions[] = {
    {"linalg.solve", call_composed, LINALG},       {"linalg.lstsq", call_composed, LINALG},
    {"linalg.inv", call_composed, LINALG},         {"linalg.pinv", call_composed, LINALG},
    {"linalg.det", call_composed, LINALG},         {"linalg.slogdet", call_composed, LINALG},
    {"linalg.cholesky", call_composed, LINALG},    {"linalg.qr", call_composed, LINALG},
    {"linalg.svd", call_composed, LINALG},         {"linalg.eigh", call_composed, LINALG},
    {"linalg.matrix_rank", call_composed, LINALG}, {0},
};

const binding fft_functions[] = {
    {"fft.fft", call_composed, FFT},
    {"fft.ifft", call_composed, FFT},
    {"fft.rfft", call_composed, FFT},
    {"fft.irfft", call_composed, FFT},
    {0},
};
