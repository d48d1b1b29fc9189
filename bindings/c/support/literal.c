// Nested tables as tensors.
#include <limits.h>

#include "support/values.h"
#include "tensa/copy.h"
#include "tensa/strings.h"

const tensa_dtype literal_dtypes[4] = {TENSA_BOOL, TENSA_INT64, TENSA_FLOAT64, TENSA_COMPLEX128};

typedef struct {
  lua_State *L;
  const tensa_dtype *dtypes;
  tensa_tensor *out;
  char *elements;
  bool is_inferred; // the dtype, which then must not change an integer
  tensa_kind kind;  // the highest seen so far
  tensa_shape path; // positions from 1 of the value in hand, for messages
} literal_reader;

// Follows the first entries down. The others are checked against this shape as they are read.
static tensa_kind measure(lua_State *L, int index, tensa_shape *shape) {
  tensa_scalar first = {.kind = TENSA_KIND_FLOAT}, found;
  int tables = 1;
  shape->ndim = 0;
  lua_pushvalue(L, index);
  while (lua_istable(L, -1) && !to_scalar(L, -1, &found)) {
    if (shape->ndim == TENSA_MAX_RANK)
      raise_error(L, "the table is cyclic, or nested more than %d deep", TENSA_MAX_RANK);
    // A few tables that hold one another many times can stand for more than could ever be walked.
    if (shape->ndim > 0 && __builtin_mul_overflow(tables, shape->size[shape->ndim - 1], &tables))
      raise_error(L, "the table is too large: it holds more than %d tables", INT_MAX);
    shape->size[shape->ndim++] = (int64_t)lua_rawlen(L, -1);
    lua_rawgeti(L, -1, 1);
    lua_remove(L, -2);
  }
  if (to_scalar(L, -1, &found)) first = found;
  lua_pop(L, 1);
  return first.kind;
}

bool starts_with_string(lua_State *L, int index) {
  lua_pushvalue(L, index);
  for (int depth = 0; depth < TENSA_MAX_RANK && lua_istable(L, -1); depth++) {
    lua_rawgeti(L, -1, 1);
    lua_remove(L, -2);
  }
  bool is_string = lua_type(L, -1) == LUA_TSTRING;
  lua_pop(L, 1);
  return is_string;
}

static _Noreturn void reject(literal_reader *reader, int depth, const char *problem) {
  reader->path.ndim = depth;
  if (depth == 0) raise_error(reader->L, "the value %s", problem);
  raise_error(reader->L, "the entry at %s %s", tensa_shape_text(&reader->path).text, problem);
}

static void read_string(literal_reader *reader, int depth, int64_t offset) {
  lua_State *L = reader->L;
  if (lua_type(L, -1) != LUA_TSTRING)
    reject(reader, depth, lua_pushfstring(L, "must be a string, got %s", describe_value(L, -1)));
  tensa_string *element = (tensa_string *)reader->elements + offset;
  RUN(L, tensa_string_store(element, lua_tostring(L, -1), lua_rawlen(L, -1)));
}

// Returns false if the value is of a higher kind, which needs another dtype.
static bool read_element(literal_reader *reader, int depth, int64_t offset) {
  lua_State *L = reader->L;
  tensa_dtype dtype = reader->out->dtype;
  if (dtype == TENSA_STRING) {
    read_string(reader, depth, offset);
    return true;
  }
  tensa_scalar value;
  if (!to_scalar(L, -1, &value)) {
    if (depth == 0) raise_expected(L, -1, "the value", "a number, a boolean or a nested table");
    if (lua_istable(L, -1))
      reject(reader, depth,
             "is a table where the first is a number: the table is ragged or cyclic");
    const char *hint = to_handle(L, -1) ? "; join tensors with stack" : "";
    reject(
        reader, depth,
        lua_pushfstring(L, "must be a number or a boolean, got %s%s", describe_value(L, -1), hint));
  }
  if (value.kind > reader->kind) reader->kind = value.kind;
  if (reader->dtypes[reader->kind] != dtype) return false;
  if ((!reader->is_inferred || tensa_check_unrounded(value, dtype) == TENSA_OK) &&
      tensa_scalar_store(value, dtype, reader->elements + offset * tensa_dtypes[dtype].size) ==
          TENSA_OK)
    return true;
  reject(reader, depth, lua_pushfstring(L, "cannot be stored: %s", tensa_last_error()));
}

// Reads the value on top of the stack. lua_next finds the keys that `#` would skip.
// NOLINTNEXTLINE(misc-no-recursion)
static bool read_nested(literal_reader *reader, int depth, int64_t offset) {
  lua_State *L = reader->L;
  if (depth == reader->out->shape.ndim) return read_element(reader, depth, offset);
  int64_t length = reader->out->shape.size[depth], count = 0;
  if (!lua_istable(L, -1))
    reject(reader, depth,
           lua_pushfstring(L, "is %s where the first is a table: the table is ragged",
                           describe_value(L, -1)));
  if ((int64_t)lua_rawlen(L, -1) != length)
    reject(reader, depth,
           lua_pushfstring(
               L, "has length %I where the first has %I: the table is ragged or has a hole",
               (lua_Integer)lua_rawlen(L, -1), (lua_Integer)length));
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    int64_t position = list_position(L, length);
    if (position < 0 && is_packed_length(L, length)) continue;
    if (position < 0)
      reject(reader, depth,
             lua_pushfstring(L, "must be a list without holes or names, but has the key %s",
                             describe_value(L, -2)));
    reader->path.size[depth] = position + 1;
    if (!read_nested(reader, depth + 1, offset + position * reader->out->strides[depth]))
      return false;
    count++;
  }
  if (count != length) reject(reader, depth, "has a hole (a nil entry)");
  return true;
}

tensa_tensor *push_literal(lua_State *L, int index, const tensa_dtype dtypes[4]) {
  luaL_checkstack(L, 2 * TENSA_MAX_RANK + 16, NULL);
  index = lua_absindex(L, index);
  tensa_shape shape;
  literal_reader reader = {.L = L, .dtypes = dtypes, .kind = measure(L, index, &shape)};
  reader.is_inferred = dtypes[TENSA_KIND_INTEGER] != dtypes[TENSA_KIND_FLOAT];
  reader.out = push_tensor(L);
  int top = lua_gettop(L);
  for (bool done = false; !done; lua_settop(L, top)) {
    RUN(L, tensa_empty(&shape, dtypes[reader.kind], tensa_cpu(), reader.out));
    reader.elements = tensa_host_data(reader.out);
    lua_pushvalue(L, index);
    done = read_nested(&reader, 0, 0);
  }
  return reader.out;
}

tensa_tensor *push_literal_on(lua_State *L, int index, const tensa_dtype dtypes[4],
                              tensa_device *device) {
  tensa_tensor *on_host = push_literal(L, index, dtypes);
  if (device == tensa_cpu()) return on_host;
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_to_device(on_host, device, out));
  tensa_release(on_host);
  lua_remove(L, -2);
  return out;
}

tensa_tensor *push_literal_as(lua_State *L, int index, tensa_dtype dtype) {
  return push_literal(L, index, (tensa_dtype[]){dtype, dtype, dtype, dtype});
}
