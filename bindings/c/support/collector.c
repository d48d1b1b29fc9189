// Steps alone are not enough. In generational mode they are minor collections, and a tensor that
// survived two of them is only freed by a major one, which a small Lua heap never triggers.
#include "support/collector.h"

#include <limits.h>

// A collection costs in proportion to Lua's heap, so that decides how often one is worth it.
enum {
  // Frequent minor collections hand a buffer back while it is still in the cache.
  STEP_PER_HEAP_BYTE = 8,
  AMPLE_STEP_BYTES = 8 << 20,
  GROWTH_PER_HEAP_BYTE = 128,
  AMPLE_GROWTH_BYTES = 256 << 20,
  // Lua is slow to finalize, so dead handles pile up unless they count towards a step as well.
  HANDLES_PER_STEP = 512,
};

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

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
  int64_t live = tensa_live_bytes();
  *state = (collector){.seen = live, .low_mark = live, .step_bytes = AMPLE_STEP_BYTES};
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

// How far live bytes may pass their low mark before a full collection.
static int64_t growth_allowed(const collector *state) {
  int64_t ample = larger(AMPLE_GROWTH_BYTES, larger(state->low_mark, 4 * state->heap_bytes));
  return smaller(ample, GROWTH_PER_HEAP_BYTE * state->heap_bytes);
}

void pace_collector(lua_State *L, collector *state) {
  int64_t live = tensa_live_bytes();
  state->debt += state->step_bytes / HANDLES_PER_STEP + larger(live - state->seen, 0);
  state->seen = live;
  state->low_mark = smaller(state->low_mark, live);
  if (state->debt < larger(state->step_bytes, state->heap_bytes) || !may_collect(L)) return;
  bool was_full_cycle = lua_gc(L, LUA_GCSTEP, (int)smaller(state->debt / 1024, INT_MAX));
  settle(L, state);
  // In incremental mode a step goes over the whole heap, which is too slow to do often.
  state->step_bytes = was_full_cycle
                          ? AMPLE_STEP_BYTES
                          : smaller(AMPLE_STEP_BYTES, STEP_PER_HEAP_BYTE * state->heap_bytes);
  if (state->seen - state->low_mark > growth_allowed(state)) collect_fully(L);
}
