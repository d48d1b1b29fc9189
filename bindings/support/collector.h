// Paces Lua's garbage collector by tensor memory, which it cannot see.
#ifndef TENSA_BINDINGS_SUPPORT_COLLECTOR_H
#define TENSA_BINDINGS_SUPPORT_COLLECTOR_H

#include <lua.h>
#include <stdbool.h>

// Pushes this Lua state's bookkeeping, making it if need be.
void push_collector(lua_State *L);

// Call before making a handle, so that a freed buffer is in the cache in time to be reused.
void pace_collector(lua_State *L);

// Returns false if the script has stopped the collector, or if this is a finalizer.
bool collect_fully(lua_State *L);

#endif
