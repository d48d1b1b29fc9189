// An orthogonal matrix as a product of Householder reflections, in LAPACK's form.
#ifndef TENSA_BACKEND_CPU_LAPACK_REFLECTORS_H
#define TENSA_BACKEND_CPU_LAPACK_REFLECTORS_H

#include "backend/cpu/lapack/matrix.h"

typedef struct {
  matrix vectors;   // a column for each, which starts on the diagonal with an implied 1
  matrix factors;   // a row of one for each
  matrix triangles; // STRIP rows; with these, a strip of reflections takes two matrix products
} reflectors;

reflectors take_reflectors(arena *room, int length, int count);

void make_triangle(const reflectors *q, int start, int width);
void make_triangles(reflectors *q);

// Multiplies at most STRIP columns by the strip of reflections from `start`, or by its adjoint.
void reflect_strip(const reflectors *q, int start, bool is_adjoint, matrix target);

// Multiplies `target` by all of them. They leave alone its first rows, if it has more than they do.
void apply_reflectors(const reflectors *q, matrix target, bool is_identity);

#endif
