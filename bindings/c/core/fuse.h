// Stand-ins: what a fused function gets in place of tensors.
#ifndef TENSA_BINDINGS_CORE_FUSE_H
#define TENSA_BINDINGS_CORE_FUSE_H

#include "core/module.h"

// One call of a fused function.
typedef struct {
  tensa_expression *expression; // NULL once the call is over
  bool has_reduced;
} trace;

typedef struct {
  trace *owner;
  tensa_traced value;
  bool is_reduced;
} stand_in;

// NULL if the value is no stand-in. Raises if it is one that can no longer be used.
stand_in *to_stand_in(lua_State *L, int index);

// Pushes a stand-in of the same call as the one at `sibling`; the caller fills in its value.
stand_in *push_stand_in(lua_State *L, int sibling);

// Replaces the result on top of the stack, of reducing the stand-in at `sibling`, by a stand-in
// that the function can only return.
void wrap_reduction(lua_State *L, int sibling);

#endif
