// What the two modules in this folder share.
#ifndef TENSA_BINDINGS_RESIZE_RESIZING_H
#define TENSA_BINDINGS_RESIZE_RESIZING_H

#include "support/arguments.h"
#include "tensa/resize.h"

// Reads the options filter, convention and alpha.
void read_resize_choices(lua_State *L, int options, tensa_resizing *how);
tensa_crop_rounding rounding_option(lua_State *L, int options);

int64_t check_side(lua_State *L, int index, const char *what);

// 0 if absent.
static inline int64_t side_option(lua_State *L, int options, const char *name) {
  return positive_option(L, options, name, 0);
}

#endif
