#include "workers/message.h"

#include <stdlib.h>
#include <string.h>

#include "support/shareable.h"

#define BOX_TYPE "tensa.message"

typedef struct {
  enum { NIL, BOOLEAN, INTEGER, FLOAT, STRING, TENSOR, SHARED } kind;
  union {
    lua_Integer integer;
    lua_Number number;
    size_t length;
    const shareable_type *type;
  };
  void *contents; // a string's bytes, a tensa_tensor or a shared object
} value;

struct message {
  lua_Integer count;
  value values[];
};

void free_message(message *packed) {
  for (lua_Integer i = 0; packed && i < packed->count; i++) {
    const value *at = &packed->values[i];
    if (at->kind == TENSOR) tensa_release(at->contents);
    if (at->kind == SHARED)
      at->type->release(at->contents);
    else
      free(at->contents);
  }
  free(packed);
}

static int close_box(lua_State *L) {
  message **box = luaL_checkudata(L, 1, BOX_TYPE);
  free_message(*box);
  *box = NULL;
  return 0;
}

void define_message_type(lua_State *L) {
  static const binding methods[] = {{"close", close_box, 0}, {0}};
  define_handle(L, BOX_TYPE, methods);
}

message **push_message_box(lua_State *L) {
  message **box = lua_newuserdatauv(L, sizeof(message *), 0);
  *box = NULL;
  luaL_setmetatable(L, BOX_TYPE);
  lua_toclose(L, -1);
  return box;
}

static void *allocate(lua_State *L, size_t bytes) {
  void *memory = calloc(1, bytes);
  if (!memory) raise_error(L, "not enough memory");
  return memory;
}

static const shareable_type *type_of(lua_State *L, int index) {
  if (luaL_getmetafield(L, index, SHAREABLE_FIELD) == LUA_TNIL) return NULL;
  const shareable_type *type = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return type;
}

bool is_shareable(lua_State *L, int index) { return to_handle(L, index) || type_of(L, index); }

static value pack_userdata(lua_State *L, int index) {
  const shareable_type *type = type_of(L, index);
  if (type) {
    void *object = type->retain(lua_touserdata(L, index));
    if (!object) raise_error(L, "a closed object cannot go to another thread");
    return (value){SHARED, .type = type, .contents = object};
  }
  const tensa_tensor *tensor = check_tensor(L, index, "a value");
  tensa_tensor *shared = allocate(L, sizeof *shared);
  tensa_share(tensor, shared);
  return (value){TENSOR, .contents = shared};
}

static value pack_value(lua_State *L, int index) {
  switch (lua_type(L, index)) {
    case LUA_TNIL: return (value){.kind = NIL};
    case LUA_TBOOLEAN: return (value){BOOLEAN, .integer = lua_toboolean(L, index)};
    case LUA_TNUMBER:
      if (lua_isinteger(L, index)) return (value){INTEGER, .integer = lua_tointeger(L, index)};
      return (value){FLOAT, .number = lua_tonumber(L, index)};
    case LUA_TSTRING: {
      size_t length = 0;
      const char *bytes = lua_tolstring(L, index, &length);
      void *copy = memcpy(allocate(L, length + 1), bytes, length);
      return (value){STRING, .length = length, .contents = copy};
    }
    default: return pack_userdata(L, index);
  }
}

message **pack_message(lua_State *L, int index) {
  lua_getfield(L, index, "n");
  lua_Integer count = lua_tointeger(L, -1);
  message **box = push_message_box(L);
  message *packed = *box = allocate(L, sizeof(message) + (size_t)count * sizeof(value));
  for (; packed->count < count; packed->count++) {
    lua_rawgeti(L, index, packed->count + 1);
    packed->values[packed->count] = pack_value(L, lua_gettop(L));
    lua_pop(L, 1);
  }
  return box;
}

static void push_value(lua_State *L, const value *at) {
  switch (at->kind) {
    case NIL: lua_pushnil(L); break;
    case BOOLEAN: lua_pushboolean(L, (int)at->integer); break;
    case INTEGER: lua_pushinteger(L, at->integer); break;
    case FLOAT: lua_pushnumber(L, at->number); break;
    case STRING: lua_pushlstring(L, at->contents, at->length); break;
    case TENSOR: push_view(L, at->contents, at->contents); break;
    case SHARED:
      push_lua_module(L, at->type->module);
      lua_pop(L, 1);
      at->type->push(L, at->contents);
  }
}

void unpack_message(lua_State *L, const message *packed) {
  lua_createtable(L, (int)packed->count, 0);
  for (lua_Integer i = 0; i < packed->count; i++) {
    push_value(L, &packed->values[i]);
    lua_rawseti(L, -2, i + 1);
  }
}
