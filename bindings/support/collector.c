// Steps alone are not enough. In generational mode they are minor collections, and a tensor that
// survived two of them is only freed by a major one, which a small Lua heap never triggers.
#include "support/collector.h"

#include <limits.h>

enum {
  LEAST_STEP_BYTES = 8 << 20,
  LEAST_GROWTH_BYTES = 256 << 20,
  // Lua is slow to finalize, so dead handles pile up unless each one is made to look this heavy.
  HANDLE_BYTES = 16 << 10,
};

static int64_t largest(int64_t a, int64_t b, int64_t c) {
  int64_t first = a > b ? a : b;
  return first > c ? first : c;
}

// A kernel must not be running, or compiling, while the process unloads its driver.
static int finish_devices(lua_State *L) {
  (void)L;
  tensa_synchronize_all();
  return 0;
}

void push_collector(lua_State *L) {
  static const char key[] = "tensa.collector";
  if (lua_getfield(L, LUA_REGISTRYINDEX, key) != LUA_TNIL) return;
  lua_pop(L, 1);
  collector *state = lua_newuserdatauv(L, sizeof *state, 0);
  *state = (collector){.seen = tensa_live_bytes(), .low_mark = tensa_live_bytes()};
  lua_createtable(L, 0, 1);
  lua_pushcfunction(L, finish_devices);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, key);
}

static void settle(lua_State *L, collector *state) {
  state->debt = 0;
  state->seen = tensa_live_bytes();
  state->heap_bytes = (int64_t)lua_gc(L, LUA_GCCOUNT) * 1024;
}

bool collect_fully(lua_State *L) {
  if (!may_collect(L)) return false;
  collector *state = collector_of(L);
  lua_gc(L, LUA_GCCOLLECT);
  settle(L, state);
  state->low_mark = state->seen;
  return true;
}

void pace_collector(lua_State *L, collector *state) {
  int64_t live = tensa_live_bytes();
  state->debt += HANDLE_BYTES + (live > state->seen ? live - state->seen : 0);
  state->seen = live;
  if (live < state->low_mark) state->low_mark = live;
  // Both thresholds grow with the heap, because so does the cost of collecting.
  if (state->debt < largest(LEAST_STEP_BYTES, state->heap_bytes, 0) || !may_collect(L)) return;
  lua_gc(L, LUA_GCSTEP, state->debt / 1024 > INT_MAX ? INT_MAX : (int)(state->debt / 1024));
  settle(L, state);
  if (state->seen - state->low_mark >
      largest(LEAST_GROWTH_BYTES, state->low_mark, 4 * state->heap_bytes))
    collect_fully(L);
}
