// The rig is a Lua interpreter that can refuse any request for a resource, fork, and make other
// states. It stands in front of the C library and the OpenCL loader by defining their functions.
#ifndef TENSA_SPEC_RIG_H
#define TENSA_SPEC_RIG_H

#include <lauxlib.h>
#include <stdbool.h>

#define EXPORTED __attribute__((visibility("default")))

typedef enum { NOTHING, LUA_MEMORY, HOST_MEMORY, DEVICE_WORK } resource;

// Counts a request, and says whether its turn to fail has come.
bool should_refuse(resource kind, size_t bytes);

// Set while the C library works for the script, and not for a driver, which may not survive a
// refusal.
extern _Thread_local bool may_refuse_c_library;

void forget_granted_threads(void);

// The module's functions. spec/robustness/rig.lua describes them.
int rig_refusing(lua_State *L);
int rig_limit_requests(lua_State *L);
int rig_aim_at(lua_State *L);
int rig_device_buffers(lua_State *L);

#endif
