// The parts of the core Lua module. Methods are also functions of the module.
#ifndef TENSA_BINDINGS_CORE_MODULE_H
#define TENSA_BINDINGS_CORE_MODULE_H

#include "support/arguments.h"
#include "support/values.h"
#include "tensa/arithmetic.h"
#include "tensa/index.h"

extern const binding creation_functions[], device_functions[], join_functions[], fuse_functions[],
    index_functions[], random_functions[], tf_functions[], composed_functions[], linalg_functions[],
    fft_functions[];

extern const binding shape_methods[], element_methods[], index_methods[], device_methods[],
    arithmetic_methods[], reduction_methods[], join_methods[], axis_methods[], pick_methods[],
    composed_methods[], exploring_methods[];

extern const binding tensor_metamethods[], index_metamethods[], operator_metamethods[];

// Adds a method for each operation that the op table spells as a name.
void set_op_methods(lua_State *L);

void define_fuse_types(lua_State *L);
void define_index_types(lua_State *L);
void define_random_types(lua_State *L);

// Pushes what the string at index 2 names, and returns true if that is a method.
static inline bool push_member(lua_State *L) {
  lua_pushvalue(L, 2);
  return lua_rawget(L, METHODS_UPVALUE) == LUA_TFUNCTION;
}

// Where it is not, pushes the field's value. A freed tensor has no `shape`, and a tracer no
// `strides`.
int push_field(lua_State *L, const tensa_shape *shape, const int64_t *strides, tensa_dtype dtype,
               const tensa_device *device);
void define_fields(lua_State *L);

int release_handle(lua_State *L);

// Calls the Lua function on top of the stack on all that is below it. Its errors, and those of the
// functions that it calls, get the name of the running binding and no other.
int call_in_own_name(lua_State *L);

// The registry's key for the function behind tostring.
#define FORMAT_KEY "tensa.format"

// Returns `view` to Lua, given the status of the call that rearranged it.
static inline int finish_view(lua_State *L, const tensa_tensor *source, const tensa_tensor *view,
                              tensa_status status) {
  check_status(L, status);
  push_view(L, source, view);
  return 1;
}

// The value at `index` as a tensor that can be assigned to `target`. A literal is pushed.
tensa_tensor *check_assigned(lua_State *L, const tensa_tensor *target, int index);
void release_if_literal(lua_State *L, tensa_tensor *value, int index);

// Writes the Lua value or tensor at `index` through `target`, which must be a handle.
void assign_value(lua_State *L, const tensa_tensor *target, int index);

#endif
