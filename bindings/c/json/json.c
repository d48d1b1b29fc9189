// The module tensa.internal.json, which needs Jansson: JSON text, and safetensors headers.
#include "formats/json_text.h"
#include "formats/safetensors.h"
#include "io/printable.h"
#include "python_numbers.h"
#include "support/file_handles.h"

#define DOCUMENT_TYPE "tensa.json-document"

// Owns what Jansson made until the calling function returns or raises. Plain JSON is a layout with
// only a header.
static safetensors_layout *push_document(lua_State *L) {
  safetensors_layout *document = lua_newuserdatauv(L, sizeof *document, 0);
  *document = (safetensors_layout){0};
  luaL_setmetatable(L, DOCUMENT_TYPE);
  lua_toclose(L, -1);
  return document;
}

static int close_document(lua_State *L) {
  safetensors_release(luaL_checkudata(L, 1, DOCUMENT_TYPE));
  return 0;
}

// The indices are those of tables on the stack, or 0 for none.
typedef struct {
  bool keeps_nulls; // as false, where a null must not look like a missing key
  int gaps;         // gains, for each table that lost a null or is an empty list, the nulls' keys
  int numbers;      // from push_without_python_numbers
  lua_Integer nulls_seen;
} decoding;

static void push_null(lua_State *L, decoding *state) {
  if (state->numbers && lua_rawgeti(L, state->numbers, ++state->nulls_seen) != LUA_TNIL) return;
  if (state->numbers) lua_pop(L, 1);
  state->keeps_nulls ? lua_pushboolean(L, false) : lua_pushnil(L);
}

static void push_gaps_of(lua_State *L, int table, const decoding *state) {
  lua_pushvalue(L, table);
  if (lua_rawget(L, state->gaps) != LUA_TNIL) return;
  lua_pop(L, 1);
  lua_newtable(L);
  lua_pushvalue(L, table);
  lua_pushvalue(L, -2);
  lua_rawset(L, state->gaps);
}

// Takes a key and a value off the stack.
static void set_member(lua_State *L, int table, const decoding *state) {
  if (!lua_isnil(L, -1) || !state->gaps) {
    lua_rawset(L, table);
    return;
  }
  push_gaps_of(L, table, state);
  lua_pushvalue(L, table + 1);
  lua_pushboolean(L, true);
  lua_rawset(L, -3);
  lua_settop(L, table);
}

// Jansson limits the depth, and keeps an object's members in the order of the text.
// NOLINTNEXTLINE(misc-no-recursion)
static void push_value(lua_State *L, json_t *value, decoding *state) {
  luaL_checkstack(L, 8, "JSON is nested too deeply");
  int table = lua_gettop(L) + 1;
  const char *key = NULL;
  size_t position = 0;
  json_t *child = NULL;
  switch (value ? json_typeof(value) : JSON_NULL) {
    case JSON_OBJECT:
      lua_newtable(L);
      json_object_foreach(value, key, child) {
        lua_pushstring(L, key);
        push_value(L, child, state);
        set_member(L, table, state);
      }
      break;
    case JSON_ARRAY:
      lua_newtable(L);
      json_array_foreach(value, position, child) {
        lua_pushinteger(L, (lua_Integer)position + 1);
        push_value(L, child, state);
        set_member(L, table, state);
      }
      if (position == 0 && state->gaps) push_gaps_of(L, table, state);
      lua_settop(L, table);
      break;
    case JSON_STRING:
      lua_pushlstring(L, json_string_value(value), json_string_length(value));
      break;
    case JSON_INTEGER: lua_pushinteger(L, json_integer_value(value)); break;
    case JSON_REAL: lua_pushnumber(L, json_real_value(value)); break;
    case JSON_NULL: push_null(L, state); break;
    default: lua_pushboolean(L, json_is_true(value));
  }
}

// Takes the text, and optionally `keeps_nulls` and `gaps`.
static int decode(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 1, &length);
  lua_settop(L, 3);
  decoding state = {
      .keeps_nulls = lua_toboolean(L, 2), .gaps = lua_istable(L, 3) ? 3 : 0, .numbers = 4};
  push_without_python_numbers(L, text, length);
  text = lua_tolstring(L, -1, &length);
  safetensors_layout *document = push_document(L);
  json_error_t error;
  tensa_status status = parse_json_text(text, length, &document->header, &error);
  if (status == TENSA_FILE_ERROR)
    tensa_set_error("invalid JSON at line %d: %s", error.line, printable_string(error.text).text);
  check_status(L, status);
  push_value(L, document->header, &state);
  return 1;
}

// A string, which the caller has checked to be UTF-8, as JSON writes it.
static int quote(lua_State *L) {
  enum { LONGEST_ESCAPE = sizeof "\\u0000" - 1 };
  size_t length = 0;
  const char *text = luaL_checklstring(L, 1, &length);
  safetensors_layout *document = push_document(L);
  document->header = json_stringn(text, length);
  char *quoted = lua_newuserdatauv(L, length * LONGEST_ESCAPE + 2, 0);
  size_t size = json_dumpb(document->header, quoted, length * LONGEST_ESCAPE + 2, JSON_ENCODE_ANY);
  if (size == 0) check_status(L, TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory"));
  lua_pushlstring(L, quoted, size);
  return 1;
}

static void push_member(lua_State *L, const safetensors_entry *entry) {
  if (safetensors_check_native(entry) == TENSA_OK) {
    push_entry(L, &entry->stored);
    return;
  }
  lua_pushstring(L, tensa_last_error());
  push_value(L, entry->foreign, &(decoding){0});
  lua_insert(L, -2);
  lua_setfield(L, -2, "unreadable");
}

// Returns the entries, with their names and their offsets in the file, and the metadata.
static int read_safetensors(lua_State *L) {
  input_file *file = check_input(L, 1);
  int64_t max_header_bytes = luaL_checkinteger(L, 2);
  safetensors_layout *layout = push_document(L);
  byte_source source = file_source(&file->descriptor, 0, file->size);
  check_status(L, safetensors_read(&source, max_header_bytes, layout));
  lua_newtable(L);
  for (size_t i = 0; i < layout->count; i++) {
    push_member(L, &layout->entries[i]);
    lua_pushstring(L, layout->entries[i].name);
    lua_setfield(L, -2, "name");
    lua_pushinteger(L, source.position + layout->entries[i].begin);
    lua_setfield(L, -2, "offset");
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  push_value(L, layout->metadata, &(decoding){0});
  return 2;
}

static int safetensors_dtype(lua_State *L) {
  const char *code = NULL;
  check_status(L, safetensors_dtype_code(check_dtype(L, 1), &code));
  lua_pushstring(L, code);
  return 1;
}

static const binding document_methods[] = {{"close", close_document, 0}, {0}};

static const binding functions[] = {
    {"decode", decode, 0},
    {"quote", quote, 0},
    {"read_safetensors", read_safetensors, 0},
    {"safetensors_dtype", safetensors_dtype, 0},
    {0},
};

__attribute__((visibility("default"))) int luaopen_tensa_internal_json(lua_State *L);

int luaopen_tensa_internal_json(lua_State *L) {
  define_handle(L, DOCUMENT_TYPE, document_methods);
  return open_private_module(L, functions);
}
