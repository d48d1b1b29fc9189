#include "support/binding.h"

#include <stdarg.h>
#include <string.h>

#include "support/collector.h"

static void push_closure(lua_State *L, const binding *entry, bool is_public) {
  push_collector(L);
  luaL_newmetatable(L, TENSOR_TYPE);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, METHODS_KEY);
  lua_pushlightuserdata(L, (void *)entry);
  lua_pushboolean(L, is_public);
  lua_pushcclosure(L, entry->function, BINDING_UPVALUES);
}

static void set_closures(lua_State *L, const binding *entries, bool is_public) {
  for (; entries->name; entries++) {
    const char *dot = strrchr(entries->name, '.');
    push_closure(L, entries, is_public);
    lua_setfield(L, -2, dot ? dot + 1 : entries->name);
  }
}

void push_binding(lua_State *L, const binding *entry) { push_closure(L, entry, true); }
void set_bindings(lua_State *L, const binding *entries) { set_closures(L, entries, true); }

static void push_hidden_metatable(lua_State *L, const char *name) {
  luaL_newmetatable(L, name);
  lua_pushstring(L, name);
  lua_setfield(L, -2, "__metatable");
}

void define_type(lua_State *L, const char *name, const binding *metamethods) {
  push_hidden_metatable(L, name);
  set_bindings(L, metamethods);
}

void define_handle(lua_State *L, const char *name, const binding *methods) {
  push_hidden_metatable(L, name);
  set_closures(L, methods, false);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  lua_getfield(L, -1, "close");
  lua_setfield(L, -2, "__close");
  lua_getfield(L, -1, "close");
  lua_setfield(L, -2, "__gc");
  lua_pop(L, 1);
}

void push_lua_module(lua_State *L, const char *name) {
  lua_getglobal(L, "require");
  lua_pushstring(L, name);
  lua_call(L, 1, 1);
}

static int push_module(lua_State *L, const binding *functions, bool is_public) {
  push_lua_module(L, "tensa.internal.core");
  lua_pop(L, 1);
  lua_newtable(L);
  set_closures(L, functions, is_public);
  return 1;
}

int open_module(lua_State *L, const binding *functions) { return push_module(L, functions, true); }

int open_private_module(lua_State *L, const binding *functions) {
  return push_module(L, functions, false);
}

// A metamethod is named "what it does.__event"; only the first part is for people.
static void push_function_name(lua_State *L) {
  const char *name = current_binding(L)->name, *event = strstr(name, ".__");
  lua_pushlstring(L, name, event ? (size_t)(event - name) : strlen(name));
}

_Noreturn void raise_error(lua_State *L, const char *format, ...) {
  luaL_checkstack(L, 8, NULL);
  // The message comes first: it may be the core's last error, which a finalizer could replace.
  va_list arguments;
  va_start(arguments, format);
  const char *message = lua_pushvfstring(L, format, arguments);
  va_end(arguments);
  if (!lua_toboolean(L, IS_PUBLIC_UPVALUE) || collector_of(L)->composed_calls > 0) lua_error(L);
  push_function_name(L);
  luaL_error(L, "%s: %s", lua_tostring(L, -1), message);
  __builtin_unreachable();
}

const char *describe_value(lua_State *L, int index) {
  const tensa_tensor *tensor = to_handle(L, index);
  if (tensor && !tensor->storage) return lua_pushliteral(L, "a freed tensor");
  if (tensor)
    return lua_pushfstring(L, "a tensor of %s %s", tensa_dtypes[tensor->dtype].name,
                           tensa_shape_text(&tensor->shape).text);
  switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return lua_pushliteral(L, "nil");
    case LUA_TBOOLEAN: return lua_pushstring(L, lua_toboolean(L, index) ? "true" : "false");
    case LUA_TNUMBER: lua_pushvalue(L, index); return lua_tostring(L, -1);
    case LUA_TSTRING:
      if (lua_rawlen(L, index) <= 64) return lua_pushfstring(L, "\"%s\"", lua_tostring(L, index));
      return lua_pushliteral(L, "a long string");
    default: return lua_pushfstring(L, "a %s", luaL_typename(L, index));
  }
}

_Noreturn void raise_expected(lua_State *L, int index, const char *what, const char *expected) {
  if (luaL_testudata(L, index, TRACER_TYPE))
    raise_error(L,
                "cannot be fused: %s is a tracer, which only takes casts, elementwise operations "
                "and one last "
                "reduction; do this outside the fused function",
                what);
  raise_error(L, "%s must be %s, got %s", what, expected, describe_value(L, index));
}

typedef struct {
  tensa_tensor tensor;
  bool is_finalized; // freed by a finalizer, which may have interrupted a call that uses it
} handle_data;

void finalize_handle(lua_State *L, tensa_tensor *handle) {
  tensa_release(handle);
  ((handle_data *)handle)->is_finalized = true;
  collector *state = collector_of(L);
  state->finalizer_may_have_freed = true;
  state->finalized++;
}

void free_handle(lua_State *L, tensa_tensor *handle) {
  if (may_collect(L))
    tensa_release(handle);
  else
    finalize_handle(L, handle);
}

// Arguments are checked before the result is made, and making it may run finalizers: one of a
// script's own can call t:free() on the very tensor that is being added.
static void reject_freed_arguments(lua_State *L) {
  for (int index = lua_gettop(L); index > 0; index--) {
    const handle_data *data = (handle_data *)to_handle(L, index);
    if (data && data->is_finalized) raise_error(L, "a tensor has been freed during the call");
  }
}

void prepare_retry(lua_State *L, tensa_status failure) {
  if (failure != TENSA_NO_MEMORY || !collect_fully(L)) check_status(L, failure);
  reject_freed_arguments(L);
}

// Pushes an unfilled handle, which the caller fills before anything else can run. Allocating it is
// where a finalizer can interrupt a call, so this is where the call checks its arguments again.
static tensa_tensor *push_handle(lua_State *L) {
  collector *state = collector_of(L);
  pace_collector(L, state);
  handle_data *data = lua_newuserdatauv(L, sizeof *data, 0);
  data->tensor.storage = NULL;
  data->is_finalized = false;
  lua_pushvalue(L, TENSOR_METATABLE_UPVALUE);
  lua_setmetatable(L, -2);
  state->handles++;
  // If the finalizer goes on to make a tensor itself, it must not clear the flag, which the call
  // that it interrupted has yet to see. Collection is off inside a finalizer.
  if (state->finalizer_may_have_freed && may_collect(L)) {
    state->finalizer_may_have_freed = false;
    reject_freed_arguments(L);
  }
  return &data->tensor;
}

tensa_tensor *push_tensor(lua_State *L) {
  tensa_tensor *handle = push_handle(L);
  handle->dtype = TENSA_BOOL;
  tensa_release(handle);
  return handle;
}

tensa_tensor *push_view(lua_State *L, const tensa_tensor *source, const tensa_tensor *view) {
  tensa_tensor *handle = push_handle(L);
  if (!source->storage) raise_error(L, "the tensor has been freed");
  tensa_share(view, handle);
  return handle;
}

_Noreturn void reject_tensor(lua_State *L, int index, const char *what) {
  if (!to_handle(L, index)) raise_expected(L, index, what, "a tensor");
  raise_error(L, "%s has been freed", what);
}
