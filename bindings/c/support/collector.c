// Lua's steps differ by mode. In generational mode they are minor collections: cheap, but a tensor
// that survived two of them is only freed by a major one, which a small Lua heap never triggers. In
// incremental mode, a step that frees anything has gone over the whole heap. So steps are frequent
// in the first mode and rare in the second, and in both a full collection bounds the garbage.
#include "support/collector.h"

#include <limits.h>
#include <sys/resource.h>

// A collection costs in proportion to Lua's heap, so that decides how often one is worth it.
enum {
  // Frequent minor collections hand a buffer back while it is still in the cache.
  STEP_PER_HEAP_BYTE = 8,
  AMPLE_STEP_BYTES = 8 << 20,
  GROWTH_PER_HEAP_BYTE = 128,
  AMPLE_GROWTH_BYTES = 256 << 20,
  // Lua is slow to finalize, so dead handles pile up unless they bring on steps as well.
  FEWEST_HANDLES = 512,
  HEAP_BYTES_PER_MINOR_HANDLE = 16 << 10,
  HANDLE_BYTES = sizeof(tensa_tensor) + 48, // with Lua's header
  MOST_UNCLOSED_FILES = 1024,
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
  *state = (collector){.seen = live,
                       .low_mark = live,
                       .step_bytes = AMPLE_STEP_BYTES,
                       .step_handles = FEWEST_HANDLES,
                       .fewest_handles = INT64_MAX,
                       .heap_bytes = AMPLE_STEP_BYTES};
  lua_createtable(L, 0, 1);
  lua_pushcfunction(L, finish_devices);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, key);
}

static void settle(lua_State *L, collector *state) {
  state->new_bytes = state->new_handles = 0;
  state->seen = tensa_live_bytes();
  // Finalized handles stay in the heap until the next collection.
  int64_t heap_bytes = (int64_t)lua_gc(L, LUA_GCCOUNT) * 1024;
  state->heap_bytes = larger(heap_bytes - state->finalized * HANDLE_BYTES, 16 << 10);
}

static void take_full_collection(lua_State *L, collector *state) {
  state->finalized = 0;
  lua_gc(L, LUA_GCCOLLECT);
  settle(L, state);
  state->low_mark = state->seen;
  state->file_mark = state->open_files;
}

bool collect_fully(lua_State *L) {
  if (!may_collect(L)) return false;
  take_full_collection(L, collector_of(L));
  return true;
}

void forget_growth(lua_State *L) {
  collector *state = collector_of(L);
  state->low_mark = state->seen = tensa_live_bytes();
}

// How far live bytes may pass their low mark. A quarter of the bound is kept in hand for tensors
// that were in use at the mark and have died since.
static int64_t growth_allowed(const collector *state) {
  int64_t bound = larger(AMPLE_GROWTH_BYTES, larger(state->low_mark, state->heap_bytes / 4));
  return smaller(bound / 4 * 3, larger(GROWTH_PER_HEAP_BYTE * state->heap_bytes, AMPLE_STEP_BYTES));
}

bool step_collector(lua_State *L, int64_t kilobytes) {
  kilobytes = smaller(kilobytes, INT_MAX);
#if LUA_VERSION_NUM == 504
  return lua_gc(L, LUA_GCSTEP, (int)kilobytes);
#else
  // Here a step is short whatever its size, unless the multiplier is 0.
  int multiplier = lua_gc(L, LUA_GCPARAM, LUA_GCPSTEPMUL, 0);
  bool has_finished = lua_gc(L, LUA_GCSTEP, (size_t)kilobytes * 1024);
  lua_gc(L, LUA_GCPARAM, LUA_GCPSTEPMUL, multiplier);
  return has_finished;
#endif
}

// Lua has no way to ask for the mode without changing it, but the largest step's result tells.
static void take_step(lua_State *L, collector *state) {
  state->finalized = 0;
  bool is_incremental = step_collector(L, INT_MAX);
  settle(L, state);
  int64_t heap = state->heap_bytes;
  if (is_incremental) {
    state->step_bytes = larger(AMPLE_STEP_BYTES, STEP_PER_HEAP_BYTE * heap);
    state->step_handles = larger(FEWEST_HANDLES, heap / HANDLE_BYTES);
  } else {
    state->step_bytes = larger(heap, smaller(AMPLE_STEP_BYTES, STEP_PER_HEAP_BYTE * heap));
    state->step_handles = larger(FEWEST_HANDLES, heap / HEAP_BYTES_PER_MINOR_HANDLE);
  }
}

// A step is usually enough, which shows when it leaves as few handles as any call has.
void collect_handles(lua_State *L) {
  collector *state = collector_of(L);
  take_step(L, state);
  if (state->handles == state->fewest_handles) return;
  take_full_collection(L, state);
  state->fewest_handles = smaller(state->fewest_handles, state->handles);
}

void pace_collector(lua_State *L, collector *state) {
  int64_t live = tensa_live_bytes(), latest = larger(live - state->seen, 0);
  state->new_bytes += latest;
  state->seen = live;
  state->low_mark = smaller(state->low_mark, live);
  bool is_due =
      ++state->new_handles >= state->step_handles || state->new_bytes >= state->step_bytes;
  if (is_due && may_collect(L)) take_step(L, state);
  // The next tensor is likely to be as large as the latest.
  int64_t growth = state->seen - state->low_mark;
  if (growth + smaller(latest, growth) > growth_allowed(state)) collect_fully(L);
}

// Unclosed files may take a quarter of the descriptors that are left, which are those above this
// one: the system hands out the lowest.
void count_opened_file(lua_State *L, int descriptor) {
  collector *state = collector_of(L);
  struct rlimit limit;
  if (descriptor < 0 || getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  state->file_mark = smaller(state->file_mark, state->open_files++);
  int64_t left = (int64_t)(limit.rlim_cur < INT_MAX ? limit.rlim_cur : INT_MAX) - descriptor;
  if (state->open_files - state->file_mark > smaller(left / 4, MOST_UNCLOSED_FILES))
    collect_fully(L);
}
