// The module tensa.internal.csv.
#include "formats/csv/csv.h"

#include "support/file_handles.h"
#include "support/values.h"

#define TABLE_TYPE "tensa.csv-table"

static int close_table(lua_State *L) {
  csv_table_release(luaL_checkudata(L, 1, TABLE_TYPE));
  return 0;
}

// It is released when the calling function returns or raises.
static csv_table *push_table(lua_State *L) {
  csv_table *table = lua_newuserdatauv(L, sizeof *table, 0);
  *table = (csv_table){0};
  luaL_setmetatable(L, TABLE_TYPE);
  lua_toclose(L, -1);
  return table;
}

// The value stays on the stack.
static const char *text_option(lua_State *L, int options, const char *name) {
  return push_option(L, options, name) ? check_text(L, -1, name) : NULL;
}

static char character_option(lua_State *L, int options, const char *name) {
  const char *text = text_option(L, options, name);
  return (char)(text ? *text : 0);
}

// Takes a file and checked options. Returns the names and the columns.
static int read_table(lua_State *L) {
  input_file *file = check_input(L, 1);
  csv_options options = {.delimiter = character_option(L, 2, "delimiter"),
                         .decimal = character_option(L, 2, "decimal"),
                         .ignores_quotes = !boolean_option(L, 2, "quotes", true),
                         .encoding = text_option(L, 2, "encoding")};
  if (push_option(L, 2, "header"))
    options.header = lua_toboolean(L, -1) ? positive_option(L, 2, "header", 0) : CSV_NO_HEADER;
  if (push_option(L, 2, "strings")) {
    const tensa_tensor *names = push_literal_as(L, -1, TENSA_STRING);
    options.text_names = tensa_host_data(names);
    options.text_count = tensa_element_count(&names->shape);
  }
  csv_table *table = push_table(L);
  RUN(L, csv_read(file_source(&file->descriptor, 0, file->size), &options, table));
  lua_createtable(L, (int)table->count, 0);
  lua_createtable(L, (int)table->count, 0);
  for (int64_t at = 0; at < table->count; at++) {
    push_element(L, &table->names, at);
    lua_rawseti(L, -3, at + 1);
    tensa_share(&table->columns[at], push_tensor(L));
    lua_rawseti(L, -2, at + 1);
  }
  return 2;
}

// Takes a file, the names, the columns, the delimiter, and whether to guard text.
static int write_table(lua_State *L) {
  atomic_file *file = check_output(L, 1);
  int64_t count = check_list(L, 3, "the columns");
  char delimiter = *check_text(L, 4, "the delimiter");
  bool guards = lua_toboolean(L, 5);
  tensa_tensor *names = push_literal_as(L, 2, TENSA_STRING);
  if (count == 0 || tensa_element_count(&names->shape) != count)
    raise_error(L, "a table needs at least one column, and a name for each");
  csv_table *table = push_table(L);
  check_status(L, csv_table_start(table, count));
  tensa_share(names, &table->names);
  tensa_release(names);
  for (int64_t at = 0; at < count; at++) {
    lua_rawgeti(L, 3, at + 1);
    tensa_tensor *column = push_on_host(L, check_tensor(L, -1, "a column"));
    tensa_share(column, &table->columns[at]);
    if (column->shape.ndim != 1 || !tensa_same_shape(&column->shape, &table->columns[0].shape))
      raise_error(L, "the columns must be vectors of one length");
    tensa_release(column);
    lua_pop(L, 2);
  }
  check_status(L, csv_write(table, delimiter, guards, file));
  return 0;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_csv(lua_State *L);

int luaopen_tensa_internal_csv(lua_State *L) {
  static const binding table_methods[] = {{"close", close_table, 0}, {0}};
  static const binding functions[] = {{"read", read_table, 0}, {"write", write_table, 0}, {0}};
  define_handle(L, TABLE_TYPE, table_methods);
  return open_private_module(L, functions);
}
