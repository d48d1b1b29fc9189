// The module tensa.internal.disk: files to read, files to replace, and .npy headers.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "formats/npy.h"
#include "io/stream.h"
#include "support/collector.h"
#include "support/file_handles.h"

static input_file *push_input(lua_State *L) {
  input_file *file = lua_newuserdatauv(L, sizeof *file, 0);
  *file = (input_file){.descriptor = -1};
  luaL_setmetatable(L, INPUT_TYPE);
  return file;
}

static int open_input(lua_State *L) {
  const char *path = check_text(L, 1, "the path");
  input_file *file = push_input(L);
  check_status(L, open_for_reading(path, &file->descriptor, &file->size));
  count_opened_file(L, file->descriptor);
  return 1;
}

static int close_input(lua_State *L) {
  input_file *file = check_input(L, 1);
  count_closed_file(L, file->descriptor);
  if (file->descriptor >= 0) close(file->descriptor);
  file->descriptor = -1;
  return 0;
}

static int input_size(lua_State *L) {
  lua_pushinteger(L, check_input(L, 1)->size);
  return 1;
}

// The first bytes, or the whole of a shorter file.
static int read_start(lua_State *L) {
  input_file *file = check_input(L, 1);
  int64_t length = check_offset(L, 2);
  if (length > file->size) length = file->size;
  byte_source source = file_source(&file->descriptor, 0, file->size);
  luaL_Buffer text;
  char *bytes = luaL_buffinitsize(L, &text, (size_t)length);
  check_status(L, source_read(&source, bytes, length, "the start"));
  luaL_pushresultsize(&text, (size_t)length);
  return 1;
}

static tensa_status read_at(input_file *file, int64_t offset, const stored_tensor *stored,
                            tensa_tensor *out) {
  byte_source source = file_source(&file->descriptor, offset, file->size);
  return stored_read(stored, &source, out);
}

static int read_tensor(lua_State *L) {
  input_file *file = check_input(L, 1);
  stored_tensor stored = check_entry(L, 2);
  int64_t offset = check_offset(L, 3);
  tensa_tensor *out = push_tensor(L);
  RUN(L, read_at(file, offset, &stored, out));
  return 1;
}

enum { ENTRY, TENSOR };

static int read_npy(lua_State *L) {
  input_file *file = check_input(L, 1);
  byte_source source = file_source(&file->descriptor, 0, file->size);
  stored_tensor stored;
  check_status(L, npy_read_header(&source, luaL_checkinteger(L, 2), &stored));
  if (current_binding(L)->variant == ENTRY) {
    push_entry(L, &stored);
    return 1;
  }
  tensa_tensor *out = push_tensor(L);
  RUN(L, read_at(file, source.position, &stored, out));
  return 1;
}

static int close_stream(lua_State *L) {
  const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  return luaL_fileresult(L, fclose(stream->f) == 0, NULL);
}

// As io.open for reading, with the checks of open_stream. Takes devices if its second argument is
// true.
static int open_checked(lua_State *L) {
  const char *path = check_text(L, 1, "the path");
  bool takes_devices = lua_toboolean(L, 2);
  luaL_Stream *stream = lua_newuserdatauv(L, sizeof *stream, 0);
  stream->closef = NULL;
  luaL_setmetatable(L, LUA_FILEHANDLE);
  if (open_stream(path, takes_devices, &stream->f) == TENSA_OK) {
    stream->closef = close_stream;
    return 1;
  }
  int code = errno;
  luaL_pushfail(L);
  lua_pushfstring(L, "%s: %s", path, tensa_last_error());
  lua_pushinteger(L, code);
  return 3;
}

// Does not open the file, which could be a pipe.
static int exists(lua_State *L) {
  lua_pushboolean(L, access(check_text(L, 1, "the path"), F_OK) == 0);
  return 1;
}

enum { THROUGH_LINK, OVER_LINK };

static int open_output(lua_State *L) {
  const char *path = check_text(L, 1, "the path");
  atomic_file *file = lua_newuserdatauv(L, sizeof *file, 0);
  *file = (atomic_file){.descriptor = -1};
  luaL_setmetatable(L, OUTPUT_TYPE);
  check_status(L, current_binding(L)->variant == OVER_LINK ? atomic_file_open_over_link(file, path)
                                                           : atomic_file_open(file, path));
  count_opened_file(L, file->descriptor);
  return 1;
}

static int write_text(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 2, &length);
  check_status(L, atomic_file_write(check_output(L, 1), text, length));
  return 0;
}

static tensa_status write_at(atomic_file *file, int64_t offset, const tensa_tensor *tensor,
                             const stored_tensor *stored) {
  if (!tensor->storage) return TENSA_REJECT("the tensor has been freed");
  file->position = offset;
  return stored_write(tensor, stored, file);
}

static int write_tensor(lua_State *L) {
  atomic_file *file = check_output(L, 1);
  const tensa_tensor *tensor = check_tensor(L, 2, "the tensor");
  stored_tensor stored = check_entry_type(L, 3);
  int64_t offset = check_offset(L, 4);
  RUN(L, write_at(file, offset, tensor, &stored));
  return 0;
}

// Reads back what has been written so far.
static int as_input(lua_State *L) {
  const atomic_file *file = check_output(L, 1);
  input_file *input = push_input(L);
  input->descriptor = fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0);
  if (input->descriptor < 0) raise_error(L, "too many files are open");
  input->size = lseek(input->descriptor, 0, SEEK_END);
  count_opened_file(L, input->descriptor);
  return 1;
}

enum { FINISH, COMMIT };

static int end_output(lua_State *L) {
  atomic_file *file = check_output(L, 1);
  int descriptor = file->descriptor;
  tensa_status status =
      current_binding(L)->variant == COMMIT ? atomic_file_commit(file) : atomic_file_finish(file);
  if (file->descriptor < 0) count_closed_file(L, descriptor);
  check_status(L, status);
  return 0;
}

static int is_committed(lua_State *L) {
  lua_pushboolean(L, check_output(L, 1)->is_committed);
  return 1;
}

static int close_output(lua_State *L) {
  atomic_file *file = check_output(L, 1);
  count_closed_file(L, file->descriptor);
  atomic_file_close(file);
  return 0;
}

static int format_npy_header(lua_State *L) {
  stored_tensor stored = check_entry(L, 1);
  npy_header header;
  check_status(L, npy_format_header(&stored, &header));
  lua_pushlstring(L, header.bytes, (size_t)header.length);
  return 1;
}

// Checks a user's {dtype=, shape=}.
static int entry_from_spec(lua_State *L) {
  stored_tensor stored = check_entry(L, 1);
  push_entry(L, &stored);
  return 1;
}

static int entry_from_tensor(lua_State *L) {
  const tensa_tensor *tensor = check_tensor(L, 1, "the value");
  push_entry(L, &(stored_tensor){.dtype = tensor->dtype, .shape = tensor->shape});
  return 1;
}

// The entry of a string tensor, with the width that NumPy's formats need.
static int entry_from_strings(lua_State *L) {
  const tensa_tensor *tensor = check_tensor(L, 1, "the value");
  if (tensor->dtype != TENSA_STRING) raise_expected(L, 1, "the value", "a string tensor");
  stored_tensor stored = {.dtype = TENSA_STRING, .shape = tensor->shape};
  RUN(L, stored_measure_strings(tensor, &stored));
  push_entry(L, &stored);
  return 1;
}

static const binding input_methods[] = {
    {"size", input_size, 0},
    {"read_start", read_start, 0},
    {"read_tensor", read_tensor, 0},
    {"read_npy_entry", read_npy, ENTRY},
    {"read_npy_tensor", read_npy, TENSOR},
    {"close", close_input, 0},
    {0},
};

static const binding output_methods[] = {
    {"write", write_text, 0},       {"write_tensor", write_tensor, 0},
    {"as_input", as_input, 0},      {"finish", end_output, FINISH},
    {"commit", end_output, COMMIT}, {"is_committed", is_committed, 0},
    {"close", close_output, 0},     {0},
};

static const binding functions[] = {
    {"open", open_input, 0},
    {"open_stream", open_checked, 0},
    {"exists", exists, 0},
    {"replace", open_output, THROUGH_LINK},
    {"replace_link", open_output, OVER_LINK},
    {"npy_header", format_npy_header, 0},
    {"spec_entry", entry_from_spec, 0},
    {"tensor_entry", entry_from_tensor, 0},
    {"strings_entry", entry_from_strings, 0},
    {0},
};

__attribute__((visibility("default"))) int luaopen_tensa_internal_disk(lua_State *L);

int luaopen_tensa_internal_disk(lua_State *L) {
  define_handle(L, INPUT_TYPE, input_methods);
  define_handle(L, OUTPUT_TYPE, output_methods);
  return open_private_module(L, functions);
}
