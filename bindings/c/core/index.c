// Slicing and assignment: t:slice(...), t[...], t[...] = value and tensa.py.
#include <string.h>

#include "core/module.h"
#include "tensa/copy.h"
#include "tensa/pick.h"

#define PYTHON_INDEX_TYPE "tensa.py"

// The length of a short list. Looking past its end catches the holes that matter here, such as
// {nil, 5}, without the cost of visiting every key.
static int short_length(lua_State *L, int index, const char *what, int limit) {
  lua_Unsigned length = lua_rawlen(L, index);
  if (length == 0)
    lua_pushnil(L);
  else
    lua_pushinteger(L, (lua_Integer)length);
  if (lua_next(L, index)) {
    lua_pop(L, 2);
    check_list(L, index, what);
  }
  if (length > (lua_Unsigned)limit)
    raise_error(L, "%s has %I entries; the limit is %d", what, (lua_Integer)length, limit);
  return (int)length;
}

// Leaves values on the stack.
static void read_range(lua_State *L, int index, tensa_index_entry *entry) {
  static const char *const names[] = {"the first of a range", "the last of a range",
                                      "the step of a range"};
  int64_t values[3] = {0, 0, 1};
  int count = short_length(L, index, "a range", 3);
  for (int at = 0; at < 3 && at < count; at++) {
    if (lua_rawgeti(L, index, at + 1) != LUA_TNUMBER)
      raise_expected(L, -1, names[at], "an integer");
    values[at] = check_whole(L, -1, names[at]);
  }
  // {} is the whole axis, and {5} is {5, 5}.
  *entry = (tensa_index_entry){.kind = TENSA_ENTRY_RANGE,
                               .has_first = count > 0,
                               .has_last = count > 0,
                               .first = values[0],
                               .last = count > 1 ? values[1] : values[0],
                               .step = values[2]};
}

static _Noreturn void reject_entry(lua_State *L, int index) {
  const tensa_tensor *tensor = to_handle(L, index);
  if (tensor && tensor->storage && tensor->dtype == TENSA_BOOL)
    raise_error(L, "a mask must be the whole index, as in t[mask]");
  if (tensor)
    raise_error(L,
                "%s must be the whole index, as in t[positions]; for another axis, use take or put",
                describe_value(L, index));
  if (luaL_testudata(L, index, PYTHON_INDEX_TYPE))
    raise_error(L, "a tensa.py index must be the whole index");
  raise_expected(L, index, "an index entry",
                 "an integer, a range {first, last, step}, \"...\" or \"new\"");
}

static bool is_word(lua_State *L, int index, const char *word) {
  return lua_rawlen(L, index) == strlen(word) && strcmp(lua_tostring(L, index), word) == 0;
}

// May leave values on the stack.
static void read_entry(lua_State *L, int index, int type, tensa_index_entry *entry) {
  if (type == LUA_TNUMBER)
    *entry = (tensa_index_entry){.kind = TENSA_ENTRY_POSITION,
                                 .first = check_whole(L, index, "a position")};
  else if (type == LUA_TTABLE)
    read_range(L, index, entry);
  else if (type == LUA_TSTRING && is_word(L, index, "..."))
    entry->kind = TENSA_ENTRY_ELLIPSIS;
  else if (type == LUA_TSTRING && is_word(L, index, "new"))
    entry->kind = TENSA_ENTRY_NEW_AXIS;
  else
    reject_entry(L, index);
}

// The index that the arguments from 2 to `last` spell.
static const tensa_index *read_arguments(lua_State *L, int last, tensa_index *out) {
  bool may_be_python = last == 2 && lua_type(L, 2) == LUA_TUSERDATA;
  const tensa_index *python = may_be_python ? luaL_testudata(L, 2, PYTHON_INDEX_TYPE) : NULL;
  if (python) return python;
  out->origin = TENSA_FROM_ONE;
  out->count = last - 1;
  if (out->count > TENSA_MAX_INDEX_ENTRIES)
    raise_error(L, "the index has %d entries; the limit is %d", out->count,
                TENSA_MAX_INDEX_ENTRIES);
  int top = lua_gettop(L);
  for (int at = 0; at < out->count; at++) {
    read_entry(L, at + 2, lua_type(L, at + 2), &out->entries[at]);
    lua_settop(L, top);
  }
  return out;
}

// The index that the key of t[key] spells.
static const tensa_index *read_key(lua_State *L, tensa_index *out) {
  if (!lua_istable(L, 2)) return read_arguments(L, 2, out);
  out->origin = TENSA_FROM_ONE;
  out->count = short_length(L, 2, "the index", TENSA_MAX_INDEX_ENTRIES);
  int top = lua_gettop(L);
  for (int at = 0; at < out->count; at++) {
    read_entry(L, top + 1, lua_rawgeti(L, 2, at + 1), &out->entries[at]);
    lua_settop(L, top);
  }
  return out;
}

// A key that is a mask or positions.
static const tensa_tensor *to_picks(lua_State *L) {
  return to_handle(L, 2) ? check_tensor(L, 2, "the index") : NULL;
}

static int slice(lua_State *L) {
  const tensa_tensor *tensor = check_self(L);
  tensa_index index;
  tensa_tensor view = *tensor;
  return finish_view(L, tensor, &view,
                     tensa_slice(&view, read_arguments(L, lua_gettop(L), &index)));
}

// t[#t + 1] is nil, so that ipairs ends.
static bool is_just_past_end(const tensa_tensor *tensor, int64_t position) {
  return tensor->shape.ndim > 0 && position > 0 && position - 1 == tensor->shape.size[0];
}

static int read_index(lua_State *L) {
  int type = lua_type(L, 2);
  if (type == LUA_TSTRING && push_member(L)) return 1;
  // Only a tensor has this metatable, and scripts cannot reach it to call this with anything else.
  const tensa_tensor *tensor = lua_touserdata(L, 1);
  if (type == LUA_TSTRING)
    return push_field(L, tensor->storage ? &tensor->shape : NULL, tensor->strides, tensor->dtype,
                      tensa_device_of(tensor));
  if (!tensor->storage) raise_error(L, "the tensor has been freed");
  const tensa_tensor *picks = type == LUA_TUSERDATA ? to_picks(L) : NULL;
  if (picks) {
    tensa_tensor *out = push_tensor(L);
    RUN(L, picks->dtype == TENSA_BOOL ? tensa_mask_select(tensor, picks, out)
                                      : tensa_take(tensor, picks, 1, TENSA_FROM_ONE, out));
    return 1;
  }
  tensa_index spelled;
  const tensa_index *index = read_key(L, &spelled);
  if (type == LUA_TNUMBER && is_just_past_end(tensor, index->entries[0].first)) return 0;
  tensa_tensor view = *tensor;
  check_status(L, tensa_slice(&view, index));
  if (view.shape.ndim > 0 || tensa_dtypes[view.dtype].kind == TENSA_KIND_COMPLEX)
    return finish_view(L, tensor, &view, TENSA_OK);
  return push_element(L, tensor, view.offset);
}

tensa_tensor *check_assigned(lua_State *L, const tensa_tensor *target, int index) {
  if (lua_type(L, index) == LUA_TUSERDATA) return check_tensor(L, index, "the value");
  return push_literal_as(L, index, target->dtype);
}

void release_if_literal(lua_State *L, tensa_tensor *value, int index) {
  if (lua_type(L, index) != LUA_TUSERDATA) tensa_release(value);
}

void assign_value(lua_State *L, const tensa_tensor *target, int index) {
  tensa_scalar scalar;
  if (to_element(L, index, &scalar)) {
    RUN(L, tensa_fill(target, scalar));
    return;
  }
  tensa_tensor *value = check_assigned(L, target, index);
  RUN(L, tensa_assign(target, value));
  release_if_literal(L, value, index);
}

static int write_index(lua_State *L) {
  const tensa_tensor *tensor = check_self(L), *picks = to_picks(L);
  if (lua_type(L, 2) == LUA_TSTRING)
    raise_error(L, "cannot set %s: a tensor's fields are read-only", describe_value(L, 2));
  check_status(L, tensa_check_writable(tensor));
  if (picks) {
    tensa_tensor *value = check_assigned(L, tensor, 3);
    RUN(L, picks->dtype == TENSA_BOOL ? tensa_mask_assign(tensor, picks, value)
                                      : tensa_put(tensor, picks, value, 1, TENSA_FROM_ONE));
    release_if_literal(L, value, 3);
    return 0;
  }
  tensa_index index;
  tensa_tensor view = *tensor;
  tensa_scalar scalar;
  check_status(L, tensa_slice(&view, read_key(L, &index)));
  if (view.shape.ndim == 0 && to_element(L, 3, &scalar)) {
    RUN(L, tensa_set(tensor, view.offset, scalar));
    return 0;
  }
  tensa_tensor *target = push_view(L, tensor, &view);
  assign_value(L, target, 3);
  tensa_release(target);
  return 0;
}

static int assign(lua_State *L) {
  take_arguments(L, 2);
  assign_value(L, check_self(L), 2);
  lua_settop(L, 1);
  return 1;
}

static int py(lua_State *L) {
  take_arguments(L, 1);
  const char *text = check_text(L, 1, "the index");
  tensa_index *index = lua_newuserdatauv(L, sizeof *index, 1);
  check_status(L, tensa_parse_python_index(text, strlen(text), index));
  luaL_setmetatable(L, PYTHON_INDEX_TYPE);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  return 1;
}

static int py_to_string(lua_State *L) {
  lua_getiuservalue(L, 1, 1);
  lua_pushfstring(L, "tensa.py \"%s\"", lua_tostring(L, -1));
  return 1;
}

void define_index_types(lua_State *L) {
  static const binding metamethods[] = {{"tostring.__tostring", py_to_string, 0}, {0}};
  define_type(L, PYTHON_INDEX_TYPE, metamethods);
  lua_pop(L, 1);
}

const binding index_methods[] = {{"slice", slice, 0}, {"assign", assign, 0}, {0}};
const binding index_functions[] = {{"py", py, 0}, {0}};
const binding index_metamethods[] = {
    {"index.__index", read_index, 0}, {"assign.__newindex", write_index, 0}, {0}};
