// What the modules for tensor files share. They serve tensa/internal/files/, which checks users'
// arguments and puts the function and the path before a cause that is raised here.
#ifndef TENSA_BINDINGS_SUPPORT_FILE_HANDLES_H
#define TENSA_BINDINGS_SUPPORT_FILE_HANDLES_H

#include "formats/stored.h"
#include "support/arguments.h"

#define INPUT_TYPE "tensa.input-file"
#define OUTPUT_TYPE "tensa.output-file"

typedef struct {
  int descriptor; // -1 once closed
  int64_t size;
} input_file;

static inline input_file *check_input(lua_State *L, int index) {
  return luaL_checkudata(L, index, INPUT_TYPE);
}

static inline atomic_file *check_output(lua_State *L, int index) {
  return luaL_checkudata(L, index, OUTPUT_TYPE);
}

static inline int64_t check_offset(lua_State *L, int index) {
  int64_t offset = luaL_checkinteger(L, index);
  if (offset < 0) raise_expected(L, index, "an offset", "at least 0");
  return offset;
}

// Between stored_tensor and the table {dtype=, shape=, bytes=, element_bytes=, is_utf32=}.
void push_entry(lua_State *L, const stored_tensor *stored);
stored_tensor check_entry(lua_State *L, int index);
stored_tensor check_entry_type(lua_State *L, int index); // leaves out the shape

#endif
