// Tracers: what a fused function gets in place of tensors.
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
} tracer;

// NULL if the value is no tracer. Raises if it is one that can no longer be used.
tracer *to_tracer(lua_State *L, int index);

// Pushes a tracer of the same call as the one at `sibling`; the caller fills in its value.
tracer *push_tracer(lua_State *L, int sibling);

// Replaces the result on top of the stack, of reducing the tracer at `sibling`, by a tracer
// that the function can only return.
void wrap_reduction(lua_State *L, int sibling);

#endif
