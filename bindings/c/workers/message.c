#include "workers/message.h"

#include <stdlib.h>
#include <string.h>

#include "support/shareable.h"

#define BOX_TYPE "tensa.message"

typedef struct {
  enum { NIL, BOOLEAN, INTEGER, FLOAT, STRING, TABLE, TENSOR, SHARED } kind;
  union {
    lua_Integer integer;
    lua_Number number;
    size_t length; // of a string, or of the part of a table that is a list
    const shareable_type *type;
  };
  void *contents; // a string's bytes, a table's keys and values, a tensa_tensor or a shared object
} value;

struct message {
  lua_Integer count;
  value values[];
};

// NOLINTBEGIN(misc-no-recursion): tables lie at most MOST_PLAIN_OBJECTS deep

void free_message(message *packed) {
  for (lua_Integer i = 0; packed && i < packed->count; i++) {
    const value *at = &packed->values[i];
    if (at->kind == TENSOR) tensa_release(at->contents);
    if (at->kind == SHARED)
      at->type->release(at->contents);
    else if (at->kind == TABLE)
      free_message(at->contents);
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

// Tasks and their results are nearly always within this, and it bounds the recursion.
enum { MOST_PLAIN_OBJECTS = 16 };

typedef struct {
  int count;
  const void *seen[MOST_PLAIN_OBJECTS];
} object_set;

static bool add_new_object(object_set *objects, const void *object) {
  for (int i = 0; i < objects->count; i++)
    if (objects->seen[i] == object) return false;
  if (objects->count == MOST_PLAIN_OBJECTS) return false;
  objects->seen[objects->count++] = object;
  return true;
}

static bool is_plain_part(lua_State *L, int index, object_set *objects) {
  int type = lua_type(L, index), top = lua_gettop(L);
  if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING)
    return true;
  if (!add_new_object(objects, lua_topointer(L, index))) return false;
  const tensa_tensor *tensor = to_handle(L, index);
  if (type != LUA_TTABLE) return tensor && tensor->storage;
  bool is_plain = !lua_getmetatable(L, index);
  for (lua_pushnil(L); is_plain && lua_next(L, index); lua_pop(L, 1))
    is_plain = is_plain_part(L, top + 1, objects) && is_plain_part(L, top + 2, objects);
  lua_settop(L, top);
  return is_plain;
}

// Each table on the way down has itself, a key and a value on the stack.
static void make_room_for_tables(lua_State *L) {
  luaL_checkstack(L, 3 * MOST_PLAIN_OBJECTS + LUA_MINSTACK, NULL);
}

bool is_plain(lua_State *L, int index) {
  make_room_for_tables(L);
  return is_plain_part(L, index, &(object_set){0});
}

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

static value pack_leaf(lua_State *L, int index) {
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

static message *new_message(lua_State *L, lua_Integer room) {
  return allocate(L, sizeof(message) + (size_t)room * sizeof(value));
}

// A table joins its message before it is filled, so that an error cannot leak it.
static void append(lua_State *L, int index, message *packed) {
  if (!lua_istable(L, index)) {
    packed->values[packed->count] = pack_leaf(L, index);
    packed->count++;
    return;
  }
  lua_Integer entries = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) entries++;
  message *table = new_message(L, 2 * entries);
  size_t border = lua_rawlen(L, index), length = border <= (size_t)entries ? border : 0;
  packed->values[packed->count++] = (value){TABLE, .length = length, .contents = table};
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    append(L, lua_gettop(L) - 1, table);
    append(L, lua_gettop(L), table);
  }
}

message **pack_message(lua_State *L, int index) {
  make_room_for_tables(L);
  lua_getfield(L, index, "n");
  lua_Integer count = lua_tointeger(L, -1);
  message **box = push_message_box(L);
  *box = new_message(L, count);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(L, index, i);
    append(L, lua_gettop(L), *box);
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
    case TABLE: {
      const message *table = at->contents;
      lua_createtable(L, (int)at->length, (int)(table->count / 2 - (lua_Integer)at->length));
      for (lua_Integer i = 0; i < table->count; i += 2) {
        push_value(L, &table->values[i]);
        push_value(L, &table->values[i + 1]);
        lua_rawset(L, -3);
      }
      break;
    }
    case TENSOR: push_view(L, at->contents, at->contents); break;
    case SHARED:
      push_lua_module(L, at->type->module);
      lua_pop(L, 1);
      at->type->push(L, at->contents);
  }
}

void unpack_message(lua_State *L, const message *packed) {
  make_room_for_tables(L);
  lua_createtable(L, (int)packed->count, 0);
  for (lua_Integer i = 0; i < packed->count; i++) {
    push_value(L, &packed->values[i]);
    lua_rawseti(L, -2, i + 1);
  }
}

// NOLINTEND(misc-no-recursion)
