// The module tensa.internal.embed, which does the work of libtensa. Each function is given a value,
// and the address of a pointer through which a DLPack tensor changes hands.
#include "formats/dlpack.h"
#include "support/binding.h"
#include "support/collector.h"

static DLManagedTensor **check_slot(lua_State *L) {
  if (!lua_islightuserdata(L, 2)) raise_error(L, "can only be called from C");
  return lua_touserdata(L, 2);
}

static int is_tensor(lua_State *L) {
  lua_pushboolean(L, to_handle(L, 1) != NULL);
  return 1;
}

// Lent memory is in no device's statistics, so a host that lends in a loop would rarely get any
// back.
static void charge_collector(lua_State *L, const tensa_tensor *lent) {
  int64_t kilobytes = tensa_element_count(&lent->shape) / 1024 * tensa_dtypes[lent->dtype].size;
  if (kilobytes > 0 && may_collect(L)) step_collector(L, kilobytes);
}

static int push_dlpack(lua_State *L) {
  DLManagedTensor **slot = check_slot(L), *managed = *slot;
  tensa_tensor *tensor = push_tensor(L);
  *slot = NULL;
  check_status(L, dlpack_import(managed, tensor));
  charge_collector(L, tensor);
  return 1;
}

static int to_dlpack(lua_State *L) {
  DLManagedTensor **slot = check_slot(L);
  RUN(L, dlpack_export(check_tensor(L, 1, "the value"), slot));
  return 0;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_embed(lua_State *L);

int luaopen_tensa_internal_embed(lua_State *L) {
  static const binding functions[] = {
      {"tensa_is_tensor", is_tensor, 0},
      {"tensa_push_dlpack", push_dlpack, 0},
      {"tensa_to_dlpack", to_dlpack, 0},
      {0},
  };
  lua_newtable(L);
  set_bindings(L, functions);
  // They trust the address that they are given, so scripts must not reach them.
  lua_setfield(L, LUA_REGISTRYINDEX, "tensa.internal.embed");
  return 0;
}
