// What every Lua function of tensa is made of: registration, errors, and tensor handles.
//
// A Lua error jumps over C code, so a binding owns nothing except through the Lua stack. And any
// Lua allocation may run a finalizer that frees a tensor, so a binding keeps pointers to handles,
// never copies of them, across an allocation. A freed handle reads as an empty tensor.
#ifndef TENSA_BINDINGS_SUPPORT_BINDING_H
#define TENSA_BINDINGS_SUPPORT_BINDING_H

#include <lauxlib.h>
#include <lua.h>

#include "tensa/tensor.h"

#if LUA_VERSION_NUM != 504 && LUA_VERSION_NUM != 505
#error "tensa needs Lua 5.4 or 5.5, but these are the headers of another"
#endif

// Lists end with a zeroed entry.
typedef struct {
  const char *name; // as error messages spell it; its last dotted part is the key
  lua_CFunction function;
  int variant; // for functions that serve several names
} binding;

// Every function has these upvalues, which are quicker to reach than the registry.
#define COLLECTOR_UPVALUE lua_upvalueindex(1)
#define TENSOR_METATABLE_UPVALUE lua_upvalueindex(2)
#define METHODS_UPVALUE lua_upvalueindex(3)
#define BINDING_UPVALUE lua_upvalueindex(4)
#define IS_PUBLIC_UPVALUE lua_upvalueindex(5)
enum { BINDING_UPVALUES = 5 };

// Keys in the registry.
#define TENSOR_TYPE "tensa.tensor"
#define TRACER_TYPE "tensa.tracer"
#define METHODS_KEY "tensa.methods"

// The entry must outlive the Lua state.
void push_binding(lua_State *L, const binding *entry);

// Adds the functions to the table on top of the stack.
void set_bindings(lua_State *L, const binding *entries);

// Leaves a userdata type's metatable on the stack, hidden from scripts.
void define_type(lua_State *L, const char *name, const binding *metamethods);

// Pushes what `require` gives.
void push_lua_module(lua_State *L, const char *name);

// Pushes the table of a module other than the core, having loaded that.
int open_module(lua_State *L, const binding *functions);

// The next two are for functions that only tensa's Lua code calls. Their errors are bare causes,
// since the public function adds its own name and the caller's line.
int open_private_module(lua_State *L, const binding *functions);

// A userdata type whose methods are in its metatable. `close` also serves as __close and __gc.
void define_handle(lua_State *L, const char *name, const binding *methods);

static inline const binding *current_binding(lua_State *L) {
  return lua_touserdata(L, BINDING_UPVALUE);
}

// Raises "name: message", formatted as by lua_pushfstring.
_Noreturn void raise_error(lua_State *L, const char *format, ...);

// Raises "name: `what` must be `expected`, got <the value>".
_Noreturn void raise_expected(lua_State *L, int index, const char *what, const char *expected);

// Pushes and returns a short description of a value, for messages.
const char *describe_value(lua_State *L, int index);

static inline void check_status(lua_State *L, tensa_status status) {
  if (status != TENSA_OK) raise_error(L, "%s", tensa_last_error());
}

// When memory ran out, collects garbage. Otherwise raises.
void prepare_retry(lua_State *L, tensa_status failure);

static inline bool should_retry(lua_State *L, tensa_status status) {
  if (status != TENSA_OK) prepare_retry(L, status);
  return status != TENSA_OK;
}

// For calls that allocate, and that change nothing when they fail.
#define RUN(L, call) (should_retry(L, (call)) ? check_status(L, (call)) : (void)0)

// Pushes a handle that holds nothing yet, to be a function's `out`.
tensa_tensor *push_tensor(lua_State *L);

// Pushes a handle for `view`, which is a rearranged copy of the handle `source`.
tensa_tensor *push_view(lua_State *L, const tensa_tensor *source, const tensa_tensor *view);

// What t:free() and __gc do. A resurrected handle can be finalized while it is in use.
void finalize_handle(lua_State *L, tensa_tensor *handle);
void free_handle(lua_State *L, tensa_tensor *handle);

// NULL unless the value is a tensor handle, freed or not.
static inline tensa_tensor *to_handle(lua_State *L, int index) {
  void *handle = lua_touserdata(L, index);
  if (!handle || !lua_getmetatable(L, index)) return NULL;
  bool is_tensor = lua_rawequal(L, -1, TENSOR_METATABLE_UPVALUE);
  lua_pop(L, 1);
  return is_tensor ? handle : NULL;
}

_Noreturn void reject_tensor(lua_State *L, int index, const char *what);

// Raises unless the value is a tensor that has not been freed.
static inline tensa_tensor *check_tensor(lua_State *L, int index, const char *what) {
  tensa_tensor *tensor = to_handle(L, index);
  if (!tensor || !tensor->storage) reject_tensor(L, index, what);
  return tensor;
}

#endif
