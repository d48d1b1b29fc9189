// Which requests fail, and Lua's allocator.
#include <stdatomic.h>
#include <stdint.h>

#include "rig.h"

static _Atomic resource refused_kind;
static atomic_llong requests, first_refused, refusal_count;
static atomic_size_t largest_request = SIZE_MAX;

_Thread_local bool may_refuse_c_library;

bool should_refuse(resource kind, size_t bytes) {
  if (bytes > largest_request) return true;
  if (kind != refused_kind) return false;
  long long past_first = ++requests - first_refused;
  return past_first >= 0 && past_first < refusal_count;
}

static lua_Alloc real_allocator;

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  bool grows = size > (block ? old_size : 0);
  if (grows && should_refuse(LUA_MEMORY, size)) return NULL;
  return real_allocator(context, block, old_size, size);
}

static void take_over_allocator(lua_State *L) {
  void *context = NULL;
  lua_Alloc current = lua_getallocf(L, &context);
  if (current == allocate) return;
  real_allocator = current;
  lua_setallocf(L, allocate, context);
}

int rig_refusing(lua_State *L) {
  static const char *const names[] = {"nothing", "lua", "host", "device", NULL};
  resource kind = luaL_checkoption(L, 1, NULL, names);
  first_refused = luaL_checkinteger(L, 2);
  refusal_count = luaL_checkinteger(L, 3);
  luaL_checkany(L, 4);
  take_over_allocator(L);
  forget_granted_threads();
  requests = 0;
  refused_kind = kind;
  may_refuse_c_library = true;
  int status = lua_pcall(L, lua_gettop(L) - 4, LUA_MULTRET, 0);
  may_refuse_c_library = false;
  refused_kind = NOTHING;
  luaL_checkstack(L, 1, NULL);
  lua_pushinteger(L, requests);
  lua_replace(L, 2);
  lua_pushboolean(L, status == LUA_OK);
  lua_replace(L, 3);
  return lua_gettop(L) - 1;
}

int rig_limit_requests(lua_State *L) {
  largest_request = (size_t)luaL_checkinteger(L, 1);
  take_over_allocator(L);
  return 0;
}
