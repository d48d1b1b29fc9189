// Paces Lua's garbage collector by tensor memory and open files, which it cannot see.
#ifndef TENSA_BINDINGS_SUPPORT_COLLECTOR_H
#define TENSA_BINDINGS_SUPPORT_COLLECTOR_H

#include "support/binding.h"

typedef struct {
  int64_t seen;                      // live bytes at the last look
  int64_t low_mark;                  // their lowest since the last full collection
  int64_t new_bytes;                 // allocated since the last step
  int64_t step_bytes;                // how many of those are worth a step
  int64_t new_handles, step_handles; // the same for handles
  int64_t handles, fewest_handles;   // not yet finalized: now, and the least after collect_handles
  int64_t finalized;                 // handles, since the last collection began
  int64_t heap_bytes;                // Lua's own, at the last step
  int64_t open_files, file_mark;     // the mark is their lowest since the last full collection
  bool finalizer_may_have_freed;
  int composed_calls; // running functions that are made of others, whose errors get their name
} collector;

static inline collector *collector_of(lua_State *L) { return lua_touserdata(L, COLLECTOR_UPVALUE); }

// Pushes this Lua state's bookkeeping, making it if need be.
void push_collector(lua_State *L);

// Call before making a handle, so that a freed buffer is in the cache in time to be reused.
void pace_collector(lua_State *L, collector *state);

// For files that only a finalizer may come to close. A negative descriptor is not counted.
void count_opened_file(lua_State *L, int descriptor);

static inline void count_closed_file(lua_State *L, int descriptor) {
  collector_of(L)->open_files -= descriptor >= 0;
}

// False if the script has stopped the collector, or if this is a finalizer.
static inline bool may_collect(lua_State *L) { return lua_gc(L, LUA_GCISRUNNING) == 1; }

// Lets the collector work as if Lua had allocated this much. If that is enough, it does one minor
// collection, or else the rest of a cycle, for which it returns true.
bool step_collector(lua_State *L, int64_t kilobytes);

// Returns false if it may not collect.
bool collect_fully(lua_State *L);

// Finalizes the handles that have become garbage, even if the script has stopped the collector.
void collect_handles(lua_State *L);

// What other threads have allocated so far is no reason for this state to collect.
void forget_growth(lua_State *L);

#endif
