// The module tensa.internal.json, which needs Jansson: JSON text, and safetensors headers.
#include "formats/json_text.h"
#include "formats/safetensors.h"
#include "io/printable.h"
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

// A null becomes nil, or false if it must not look like a missing key. Jansson limits the depth.
// NOLINTNEXTLINE(misc-no-recursion)
static void push_value(lua_State *L, json_t *value, bool keeps_nulls) {
  luaL_checkstack(L, 4, "JSON is nested too deeply");
  const char *key = NULL;
  size_t position = 0;
  json_t *child = NULL;
  switch (value ? json_typeof(value) : JSON_NULL) {
    case JSON_OBJECT:
      lua_newtable(L);
      json_object_foreach(value, key, child) {
        push_value(L, child, keeps_nulls);
        lua_setfield(L, -2, key);
      }
      break;
    case JSON_ARRAY:
      lua_newtable(L);
      json_array_foreach(value, position, child) {
        push_value(L, child, keeps_nulls);
        lua_rawseti(L, -2, (lua_Integer)position + 1);
      }
      break;
    case JSON_STRING:
      lua_pushlstring(L, json_string_value(value), json_string_length(value));
      break;
    case JSON_INTEGER: lua_pushinteger(L, json_integer_value(value)); break;
    case JSON_REAL: lua_pushnumber(L, json_real_value(value)); break;
    case JSON_NULL: keeps_nulls ? lua_pushboolean(L, false) : lua_pushnil(L); break;
    default: lua_pushboolean(L, json_is_true(value));
  }
}

static int decode(lua_State *L) {
  bool keeps_nulls = lua_toboolean(L, 2);
  size_t length = 0;
  const char *text = luaL_checklstring(L, 1, &length);
  safetensors_layout *document = push_document(L);
  json_error_t error;
  tensa_status status = parse_json_text(text, length, &document->header, &error);
  if (status == TENSA_FILE_ERROR)
    tensa_set_error("invalid JSON at line %d: %s", error.line, printable_string(error.text).text);
  check_status(L, status);
  push_value(L, document->header, keeps_nulls);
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

// Returns the entries, with their names and their offsets in the file, and the metadata.
static int read_safetensors(lua_State *L) {
  input_file *file = check_input(L, 1);
  int64_t max_header_bytes = luaL_checkinteger(L, 2);
  safetensors_layout *layout = push_document(L);
  byte_source source = file_source(&file->descriptor, 0, file->size);
  check_status(L, safetensors_read(&source, max_header_bytes, layout));
  lua_newtable(L);
  for (size_t i = 0; i < layout->count; i++) {
    push_entry(L, &layout->entries[i].stored);
    lua_pushstring(L, layout->entries[i].name);
    lua_setfield(L, -2, "name");
    lua_pushinteger(L, source.position + layout->entries[i].begin);
    lua_setfield(L, -2, "offset");
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  push_value(L, layout->metadata, false);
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
