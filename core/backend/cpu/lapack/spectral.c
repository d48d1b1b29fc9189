// Eigenvalues and singular values. Reflections from both sides leave only two diagonals, LAPACK
// decomposes those, and the reflections are then applied to the vectors that it found.
#include <string.h>

#include "backend/cpu/lapack/deferred.h"
#include "backend/cpu/lapack/large.h"
#include "backend/cpu/lapack/reflectors.h"
#include "backend/cpu/lapack/tridiagonal.h"

// Finds the reflection that clears a column under `row`, adds it to `q`, and applies it from the
// left to the later columns. Returns what it leaves in that row.
static double clear_column(deferred *m, int row, int column, const reflectors *q) {
  deferred rest = deferred_from(m, row, column);
  matrix v = below(m->left, row, m->count, 1);
  double *factor = element(q->factors, 0, column);
  read_first_column(&rest, v);
  double kept = v.data[0];
  v.call->dlarfg(&v.rows, &kept, v.data + 1, &(int){1}, factor);
  v.data[0] = 1;
  if (q->vectors.rows > 0)
    memcpy(element(q->vectors, column, column), v.data, (size_t)v.rows * sizeof(double));
  rest = deferred_from(m, row, column + 1);
  if (!m->is_symmetric) transpose_deferred(&rest);
  multiply_by_vector(&rest, v, *factor, below(m->right, column + 1, m->count, 1));
  m->count++;
  return kept;
}

// Applies the last reflection from the right too. With w = factor * a * v, made a little shorter
// along v, the two together subtract v * w^T + w * v^T.
static void reflect_other_side(deferred *m, int first, double factor) {
  double *v = element(m->left, 0, m->count - 1), *w = element(m->right, 0, m->count - 1);
  double *next_left = element(m->left, 0, m->count), *next_right = element(m->right, 0, m->count);
  double overlap = 0;
  for (int i = first; i < m->a.rows; i++) overlap += v[i] * w[i];
  for (int i = first; i < m->a.rows; i++) {
    next_left[i] = w[i] -= factor * overlap / 2 * v[i];
    next_right[i] = v[i];
  }
  m->count++;
}

int large_syevd(arena *room, matrix a, double *values) {
  int n = a.rows;
  deferred m = take_deferred(room, a, true);
  reflectors q = take_reflectors(room, n - 1, n - 1);
  tridiagonal t = take_tridiagonal(room, values, a);
  if (!room->data) return 0;
  for (int i = 0; i < n; i++) {
    deferred rest = deferred_from(&m, i, i);
    read_first_column(&rest, (matrix){a.call, &values[i], 1, 1, 1, false});
    if (i == n - 1) break;
    t.beside[i] = clear_column(&m, i + 1, i, &q);
    reflect_other_side(&m, i + 1, q.factors.data[i]);
    catch_up(&m, i + 1);
  }
  int info = decompose_tridiagonal(&t);
  make_triangles(&q);
  apply_reflectors(&q, a, false);
  return info;
}

// A wide matrix is reduced as its transpose.
int large_gesdd(arena *room, matrix a, double *values, matrix u, matrix vt) {
  bool is_wide = a.columns > a.rows, has_vectors = u.columns > 0;
  deferred m = take_deferred(room, is_wide ? adjoint(a) : a, false);
  int n = m.a.columns, info = 0;
  reflectors down = take_reflectors(room, has_vectors ? m.a.rows : 0, n);
  reflectors across = take_reflectors(room, has_vectors ? n - 1 : 0, n - 1);
  matrix beside = take_matrix(room, n, 1), indices = take_matrix(room, n, 8);
  matrix work = take_matrix(room, n, 4 + (has_vectors ? 3 * n : 0));
  if (!room->data) return 0;
  for (int i = 0; i < n; i++) {
    values[i] = clear_column(&m, i, i, &down);
    if (i == n - 1) break;
    transpose_deferred(&m);
    beside.data[i] = clear_column(&m, i + 1, i, &across);
    transpose_deferred(&m);
    catch_up(&m, i + 1);
  }
  set_to_identity(u);
  set_to_identity(vt);
  a.call->dbdsdc(is_wide ? "L" : "U", has_vectors ? "I" : "N", &n, values, beside.data, u.data,
                 &u.leading, vt.data, &vt.leading, NULL, NULL, work.data, indices.data, &info, 1,
                 1);
  if (!has_vectors) return info;
  make_triangles(&down);
  make_triangles(&across);
  apply_reflectors(is_wide ? &across : &down, u, false);
  apply_reflectors(is_wide ? &down : &across, adjoint(vt), false);
  return info;
}
