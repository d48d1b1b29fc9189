#include "backend/cpu/lapack/deferred.h"

#include "backend/cpu/kernels/kernels.h"
#include "base/integers.h"

deferred take_deferred(arena *room, matrix a, bool is_symmetric) {
  deferred made = {a, .left = take_matrix(room, a.rows, STRIP), .is_symmetric = is_symmetric};
  made.right = take_matrix(room, a.columns, STRIP);
  made.partials =
      take_matrix(room, (int)larger(a.rows, a.columns), 1 + count_strips(stored(a).columns));
  return made;
}

void transpose_deferred(deferred *m) {
  *m = (deferred){adjoint(m->a), m->right, m->left, m->count, m->is_symmetric, m->partials};
}

deferred deferred_from(const deferred *m, int row, int column) {
  deferred rest = *m;
  rest.a = below(m->a, row, column, m->a.columns - column);
  rest.left = below(m->left, row, 0, m->count);
  rest.right = below(m->right, column, 0, m->count);
  return rest;
}

void read_first_column(const deferred *m, matrix out) {
  for (int i = 0; i < out.rows; i++) out.data[i] = *element(m->a, i, 0);
  add_product(out, -1, part(m->left, 0, 0, out.rows, m->count),
              adjoint(part(m->right, 0, 0, 1, m->count)));
}

static void update_strip(void *context, int start, int width) {
  const deferred *m = context;
  int top = m->is_symmetric ? start : 0;
  add_product(below(m->a, top, start, width), -1, below(m->left, top, 0, m->count),
              adjoint(part(m->right, start, 0, width, m->count)));
}

void catch_up(deferred *m, int first) {
  if (m->count < STRIP) return;
  deferred rest = deferred_from(m, first, first);
  if (rest.a.is_adjoint) transpose_deferred(&rest);
  in_strips(0, rest.a.columns, update_strip, &rest);
  m->count = 0;
}

// ---- Products with a vector. Task 0 has the updates, and the others a strip of memory each.

typedef struct {
  const deferred *m;
  matrix v, out;
} product;

// A strip of a symmetric matrix adds nothing to the rows above it.
static int first_row(const deferred *m, int task) {
  return m->is_symmetric && task > 0 ? (task - 1) * STRIP : 0;
}

static void multiply_updates(const deferred *m, matrix v, matrix out) {
  _Alignas(CACHE_LINE) double memory[STRIP] = {0};
  matrix weights = {v.call, memory, m->count, 1, STRIP, false};
  add_product(weights, 1, adjoint(m->right), v);
  add_product(out, -1, m->left, weights);
}

// What lies under the diagonal counts twice. BLAS would need two passes, at half the speed.
static void multiply_symmetric(matrix a, int start, int width, matrix v, matrix out) {
  a.call->dsymv("L", &width, &(double){1}, element(a, start, start), &a.leading, v.data + start,
                &(int){1}, &(double){1}, out.data + start, &(int){1}, 1);
  if (width < STRIP) return; // the last strip, which has no rows under it
  for (int column = start; column < start + width; column += 4)
    cpu_kernels.multiply_both_ways(out.data, v.data, a.data, a.leading, column, start + width,
                                   a.rows);
}

static void multiply_part(void *context, int task) {
  const product *job = context;
  matrix a = job->m->a, v = job->v, partial = part(job->m->partials, 0, task, a.rows, 1);
  int start = (task - 1) * STRIP, width = (int)smaller(STRIP, stored(a).columns - start);
  if (task > 0 && a.is_adjoint) {
    add_product(part(job->out, start, 0, width, 1), 1, part(a, start, 0, width, a.columns), v);
    return;
  }
  set_to_zero(below(partial, first_row(job->m, task), 0, 1));
  if (task == 0)
    multiply_updates(job->m, v, partial);
  else if (job->m->is_symmetric)
    multiply_symmetric(a, start, width, v, partial);
  else
    add_product(partial, 1, below(a, 0, start, width), part(v, start, 0, width, 1));
}

void multiply_by_vector(const deferred *m, matrix v, double factor, matrix out) {
  int tasks = 1 + count_strips(stored(m->a).columns);
  set_to_zero(out);
  side_by_side(tasks, multiply_part, &(product){m, v, out});
  for (int task = 0; task < (m->a.is_adjoint ? 1 : tasks); task++) {
    const double *partial = element(m->partials, 0, task);
    for (int i = first_row(m, task); i < out.rows; i++) out.data[i] += partial[i];
  }
  for (int i = 0; i < out.rows; i++) out.data[i] *= factor;
}
