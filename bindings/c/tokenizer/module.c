// The module tensa.internal.tokenizer: loading a tokenizer, and its life in any number of Lua
// states.
#include "handle.h"
#include "support/shareable.h"

#define TOKENIZER_TYPE "tensa.tokenizer"
#define BUILDER_TYPE "tensa.text-builder"

const tokenizer *check_tokenizer(lua_State *L) {
  tokenizer **handle = luaL_testudata(L, 1, TOKENIZER_TYPE);
  if (!handle) raise_expected(L, 1, "the first argument", "a tokenizer");
  if (!*handle) raise_error(L, "the tokenizer has been collected");
  return *handle;
}

utf8_text to_text(lua_State *L, int index) {
  utf8_text text = LITERAL("");
  if (lua_type(L, index) == LUA_TSTRING) text.bytes = lua_tolstring(L, index, &text.length);
  return text;
}

builder *push_builder(lua_State *L) {
  builder *text = lua_newuserdatauv(L, sizeof *text, 0);
  *text = (builder){0};
  luaL_setmetatable(L, BUILDER_TYPE);
  lua_toclose(L, -1);
  return text;
}

static int close_builder(lua_State *L) {
  builder *text = luaL_checkudata(L, 1, BUILDER_TYPE);
  builder_release(text);
  *text = (builder){0};
  return 0;
}

static tokenizer **push_handle(lua_State *L) {
  tokenizer **handle = lua_newuserdatauv(L, sizeof(tokenizer *), 0);
  *handle = NULL;
  luaL_setmetatable(L, TOKENIZER_TYPE);
  return handle;
}

static int collect(lua_State *L) {
  tokenizer **handle = luaL_checkudata(L, 1, TOKENIZER_TYPE);
  tokenizer_release(*handle);
  *handle = NULL;
  return 0;
}

static void *retain_shared(void *userdata) {
  tokenizer **handle = userdata;
  return *handle ? tokenizer_retain(*handle) : NULL;
}

static void push_shared(lua_State *L, void *object) {
  tokenizer **handle = push_handle(L);
  *handle = tokenizer_retain(object);
}

static void release_shared(void *object) { tokenizer_release(object); }

// Leaves the field on the stack, which keeps its text alive.
static utf8_text text_field(lua_State *L, int table, const char *key) {
  lua_getfield(L, table, key);
  return to_text(L, -1);
}

// Takes the text of a tokenizer.json, and a table with the fields of a tokenizer_config.
static int load(lua_State *L) {
  luaL_checktype(L, 2, LUA_TTABLE);
  tokenizer_config config = {.added_tokens = text_field(L, 2, "added_tokens"),
                             .pad_token = text_field(L, 2, "pad_token"),
                             .end_token = text_field(L, 2, "end_token"),
                             .pads_left = boolean_option(L, 2, "pads_left", false),
                             .cuts_left = boolean_option(L, 2, "cuts_left", false)};
  if (push_option(L, 2, "type_ids"))
    config.type_ids = lua_toboolean(L, -1) ? TYPE_IDS_ALWAYS : TYPE_IDS_NEVER;
  tokenizer **handle = push_handle(L);
  RUN(L, tokenizer_load(to_text(L, 1), &config, handle));
  return 1;
}

// Returns the id that pads a row, and the side.
static int padding(lua_State *L) {
  bool pads_left = false;
  lua_pushinteger(L, tokenizer_padding(check_tokenizer(L), &pads_left));
  lua_pushstring(L, pads_left ? "left" : "right");
  return 2;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_tokenizer(lua_State *L);

int luaopen_tensa_internal_tokenizer(lua_State *L) {
  static const binding functions[] = {{"load", load, 0}, {"padding", padding, 0}, {0}};
  static const binding builder_methods[] = {{"close", close_builder, 0}, {0}};
  static const binding methods[] = {
      {"tokenizer.encode", encode_one, 0}, {"tokenizer.decode", decode_ids, 0}, {0}};
  static const binding metamethods[] = {
      {"tokenizer.__gc", collect, 0}, {"tokenizer.__call", encode_batch, 0}, {0}};
  static const shareable_type sharing = {"tensa.internal.tokenizer", retain_shared, push_shared,
                                         release_shared};
  define_handle(L, BUILDER_TYPE, builder_methods);
  define_type(L, TOKENIZER_TYPE, metamethods);
  set_shareable(L, &sharing);
  int metatable = lua_gettop(L);
  open_private_module(L, functions);
  open_module(L, methods);
  lua_pushvalue(L, -1);
  lua_setfield(L, metatable, "__index");
  lua_setfield(L, -2, "methods"); // for `help`, which has no tokenizer to ask
  return 1;
}
