// Reading arguments. `what` names the argument in errors. Tables are read raw, so no script runs.
#ifndef TENSA_BINDINGS_SUPPORT_ARGUMENTS_H
#define TENSA_BINDINGS_SUPPORT_ARGUMENTS_H

#include "support/binding.h"
#include "tensa/view.h"

// Raises if an argument after the first `count`, up to `last`, is not nil.
void reject_extra_arguments(lua_State *L, int count, int last);
void fit_arguments(lua_State *L, int count);

// Raises if there are more than `count` arguments; fills missing ones with nil.
static inline void take_arguments(lua_State *L, int count) {
  if (lua_gettop(L) != count) fit_arguments(L, count);
}

// The same, for a function whose last argument, at `position`, is an optional table of options.
// Moves that table there if optional arguments before it were left out, and rejects keys that are
// not in `names`, which ends with NULL.
void take_options(lua_State *L, int position, const char *const *names);

// Pushes the option and returns true, or pushes nothing if it is absent.
bool push_option(lua_State *L, int options, const char *name);
bool boolean_option(lua_State *L, int options, const char *name, bool otherwise);
int64_t integer_option(lua_State *L, int options, const char *name, int64_t otherwise);
int64_t positive_option(lua_State *L, int options, const char *name, int64_t otherwise);
double number_option(lua_State *L, int options, const char *name, double otherwise);

// The position of the value in `choices`, which ends with NULL.
int check_choice(lua_State *L, int index, const char *what, const char *const *choices);

// An absent option is the first choice.
int choice_option(lua_State *L, int options, const char *name, const char *const *choices);

static inline tensa_tensor *check_self(lua_State *L) { return check_tensor(L, 1, "the tensor"); }

// For a value that is known to be a number.
static inline int64_t check_whole(lua_State *L, int index, const char *what) {
  int is_whole = 0;
  lua_Integer value = lua_tointegerx(L, index, &is_whole);
  if (!is_whole) raise_expected(L, index, what, "an integer");
  return value;
}

static inline int64_t check_integer(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TNUMBER) raise_expected(L, index, what, "an integer");
  return check_whole(L, index, what);
}

double check_number(lua_State *L, int index, const char *what);

// Rejects a zero byte, which would cut the text short in C.
const char *check_text(lua_State *L, int index, const char *what);

tensa_dtype check_dtype(lua_State *L, int index);
tensa_dtype optional_dtype(lua_State *L, int index, tensa_dtype otherwise);
tensa_device *check_device(lua_State *L, int index);
tensa_device *optional_device(lua_State *L, int index); // the CPU by default

// The length of a table that has only the keys 1 to n.
int64_t check_list(lua_State *L, int index, const char *what);

// From a table, a rank-1 int32 or int64 tensor, or a single integer. Returns the count.
int check_integers(lua_State *L, int index, const char *what, int64_t *values, int capacity);

// The same, or spread over all the arguments from `first` on.
int check_spread_integers(lua_State *L, int first, const char *what, int64_t *values, int capacity);

void check_shape(lua_State *L, int index, tensa_shape *out);

// Raises for a call such as zeros(3, 4), which has a size where the dtype belongs.
void reject_spread_shape(lua_State *L, int index, int dtype_index);

// Returns NULL, which means every axis, for nil.
const tensa_axes *optional_axes(lua_State *L, int index, tensa_axes *out);

// May be left out for a vector, which has only one.
int64_t check_axis_of(lua_State *L, int index, const tensa_tensor *tensor);

#endif
