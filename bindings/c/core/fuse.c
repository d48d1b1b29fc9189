// tensa.fuse. Every call traces the function afresh, so nothing that it captures can go stale.
#include "core/fuse.h"

#define TRACE_TYPE "tensa.trace"
#define FUNCTION_UPVALUE lua_upvalueindex(BINDING_UPVALUES + 1)

// A tracer's user values: the trace that it keeps alive, and its result if that already exists.
enum { OWNER = 1, RESULT };

static void check_running(lua_State *L, const trace *owner) {
  if (!owner->expression)
    raise_error(L, "this tracer has outlived its fused call; return results directly, not in a "
                   "table or a variable");
}

tracer *to_tracer(lua_State *L, int index) {
  if (lua_type(L, index) != LUA_TUSERDATA) return NULL;
  tracer *found = luaL_testudata(L, index, TRACER_TYPE);
  if (!found) return NULL;
  check_running(L, found->owner);
  if (found->is_reduced)
    raise_error(L, "cannot be fused: a reduction must be the last step, and be returned as it is");
  return found;
}

// Replaces the trace on top of the stack by a new tracer of it.
static tracer *adopt_tracer(lua_State *L) {
  trace *owner = lua_touserdata(L, -1);
  tracer *made = lua_newuserdatauv(L, sizeof *made, 2);
  *made = (tracer){.owner = owner};
  luaL_setmetatable(L, TRACER_TYPE);
  lua_insert(L, -2);
  lua_setiuservalue(L, -2, OWNER);
  check_running(L, owner);
  return made;
}

tracer *push_tracer(lua_State *L, int sibling) {
  lua_getiuservalue(L, sibling, OWNER);
  return adopt_tracer(L);
}

void wrap_reduction(lua_State *L, int sibling) {
  tracer *reduced = push_tracer(L, sibling);
  if (reduced->owner->has_reduced)
    raise_error(L, "cannot be fused: a fused function ends in at most one reduction");
  reduced->is_reduced = reduced->owner->has_reduced = true;
  lua_insert(L, -2);
  lua_setiuservalue(L, -2, RESULT);
}

// Pushes the argument at `index` as the function should see it.
static void push_argument(lua_State *L, int index, int trace_index) {
  const tensa_tensor *tensor = to_handle(L, index);
  // No plan holds strings, so what the function does with them is done at once.
  if (!tensor || tensor->dtype == TENSA_STRING) {
    lua_pushvalue(L, index);
    return;
  }
  lua_pushvalue(L, trace_index);
  tracer *input = adopt_tracer(L);
  check_status(L, tensa_trace_input(input->owner->expression, check_tensor(L, index, "an argument"),
                                    &input->value));
  lua_pushvalue(L, index);
  lua_setiuservalue(L, -2, RESULT);
}

static void resolve_result(lua_State *L, int index, const trace *owner) {
  const tracer *result = luaL_testudata(L, index, TRACER_TYPE);
  if (!result || result->owner != owner) return;
  if (lua_getiuservalue(L, index, RESULT) == LUA_TNIL) {
    lua_pop(L, 1);
    tensa_tensor *out = push_tensor(L);
    RUN(L, tensa_evaluate(owner->expression, &result->value, out));
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, index, RESULT);
  }
  lua_replace(L, index);
}

// Lua takes any tracer for true, so `if x:gt(0):all() then` would always take its first branch.
static void check_reduction_is_returned(lua_State *L, int first, const trace *owner) {
  for (int index = first; owner->has_reduced; index++) {
    if (index > lua_gettop(L))
      raise_error(L, "cannot be fused: the function computes a reduction and does not return it; "
                     "it cannot be branched on, so take it outside the fused function");
    const tracer *result = luaL_testudata(L, index, TRACER_TYPE);
    if (result && result->owner == owner && result->is_reduced) return;
  }
}

static bool has_tracer(lua_State *L, int count) {
  for (int index = 1; index <= count; index++)
    if (to_tracer(L, index)) return true;
  return false;
}

static int call_fused(lua_State *L) {
  int count = lua_gettop(L), trace_index = count + 1;
  luaL_checkstack(L, count + 16, NULL);
  bool is_nested = has_tracer(L, count); // it then becomes part of its caller's trace
  trace *owner = lua_newuserdatauv(L, sizeof *owner, 0);
  *owner = (trace){0};
  luaL_setmetatable(L, TRACE_TYPE);
  lua_toclose(L, trace_index);
  RUN(L, tensa_expression_create(&owner->expression));
  lua_pushvalue(L, FUNCTION_UPVALUE);
  for (int index = 1; index <= count; index++) {
    if (is_nested)
      lua_pushvalue(L, index);
    else
      push_argument(L, index, trace_index);
  }
  lua_call(L, count, LUA_MULTRET);
  luaL_checkstack(L, 16, NULL);
  check_reduction_is_returned(L, trace_index + 1, owner);
  int top = lua_gettop(L);
  for (int index = trace_index + 1; index <= top; index++) resolve_result(L, index, owner);
  return top - trace_index;
}

static int fuse(lua_State *L) {
  take_arguments(L, 1);
  if (!lua_isfunction(L, 1)) raise_expected(L, 1, "the argument", "a function");
  for (int upvalue = 1; upvalue <= BINDING_UPVALUES; upvalue++)
    lua_pushvalue(L, lua_upvalueindex(upvalue));
  lua_pushvalue(L, 1);
  lua_pushcclosure(L, call_fused, BINDING_UPVALUES + 1);
  return 1;
}

static int finish_trace(lua_State *L) {
  trace *owner = lua_touserdata(L, 1);
  tensa_expression_destroy(owner->expression);
  owner->expression = NULL;
  return 0;
}

static int reject_reading(lua_State *L) {
  raise_error(L, "cannot be fused: a tracer has no elements to read, write or branch on; use lt, "
                 "le, eq and where");
}

static int index_tracer(lua_State *L) {
  const tensa_traced *value = &to_tracer(L, 1)->value;
  if (lua_type(L, 2) != LUA_TSTRING) return reject_reading(L);
  return push_member(L) ? 1 : push_field(L, &value->shape, NULL, value->dtype, value->device);
}

static int tracer_length(lua_State *L) {
  const tensa_shape *shape = &to_tracer(L, 1)->value.shape;
  if (shape->ndim == 0) raise_error(L, "a tensor with no axes has no length");
  lua_pushinteger(L, shape->size[0]);
  return 1;
}

// A tracer holds no memory, so `local y <close> = x + 1` has nothing to free.
static int close_tracer(lua_State *L) {
  (void)L;
  return 0;
}

static int print_tracer(lua_State *L) {
  to_tracer(L, 1); // one that has outlived its call has a better message
  return reject_reading(L);
}

void define_fuse_types(lua_State *L) {
  static const binding trace_metamethods[] = {
      {"fuse.__gc", finish_trace, 0}, {"fuse.__close", finish_trace, 0}, {0}};
  static const binding tracer_metamethods[] = {
      {"index.__index", index_tracer, 0},
      {"assign.__newindex", reject_reading, 0},
      {"#.__len", tracer_length, 0},
      {"free.__close", close_tracer, 0},
      {"tostring.__tostring", print_tracer, 0},
      {"==.__eq", reject_reading, 0},
      {"<.__lt", reject_reading, 0},
      {"<=.__le", reject_reading, 0},
      {0},
  };
  define_type(L, TRACE_TYPE, trace_metamethods);
  define_type(L, TRACER_TYPE, tracer_metamethods);
  set_bindings(L, operator_metamethods);
  lua_pop(L, 2);
}

const binding fuse_functions[] = {{"fuse", fuse, 0}, {0}};
