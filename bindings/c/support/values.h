// Between Lua values and tensor elements.
#ifndef TENSA_BINDINGS_SUPPORT_VALUES_H
#define TENSA_BINDINGS_SUPPORT_VALUES_H

#include "support/binding.h"

// For the key that lua_next left at -2: its place from 0 in a list of `length`, or -1.
static inline int64_t list_position(lua_State *L, int64_t length) {
  lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
  return key >= 1 && key <= length ? key - 1 : -1;
}

// Whether that key and its value are the `n` that table.pack adds.
bool is_packed_length(lua_State *L, int64_t length);

// Takes a number, a boolean or {re=, im=}.
bool to_scalar(lua_State *L, int index, tensa_scalar *out);
tensa_scalar check_scalar(lua_State *L, int index, const char *what);

// The same two, for what may be stored in a tensor of any dtype. A string's bytes stay Lua's.
bool to_element(lua_State *L, int index, tensa_scalar *out);
tensa_scalar check_element(lua_State *L, int index, const char *what);

// Pushes two numbers for a complex value, and returns how many it pushed.
int push_scalar(lua_State *L, tensa_scalar value);

// The same, for the element of a handle at an offset that the caller has worked out.
int push_element(lua_State *L, const tensa_tensor *tensor, int64_t offset);

// Whether a value is a string, or a nested table that starts with one.
bool starts_with_string(lua_State *L, int index);

// By kind of number: wide enough to keep values exact until an operation has chosen a dtype.
extern const tensa_dtype literal_dtypes[4];

// Pushes a CPU tensor of a scalar or a nested table. `dtypes` gives the dtype to use for each kind
// that its highest element could have.
tensa_tensor *push_literal(lua_State *L, int index, const tensa_dtype dtypes[4]);
tensa_tensor *push_literal_on(lua_State *L, int index, const tensa_dtype dtypes[4],
                              tensa_device *device);
tensa_tensor *push_literal_as(lua_State *L, int index, tensa_dtype dtype);

// Pushes a private handle to the elements, row-major on the CPU. Release it when done.
tensa_tensor *push_on_host(lua_State *L, const tensa_tensor *tensor);

// Replaces a tensor of one element, on top of the stack, by its Lua value; complex stays a tensor.
void unwrap_element(lua_State *L);

void push_integers(lua_State *L, const int64_t *values, int count);

#endif
