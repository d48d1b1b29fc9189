// LAPACK divides the matrix in halves, recursively, and merges their solutions. The first division
// is made here, so that the halves are solved side by side.
#include "backend/cpu/lapack/tridiagonal.h"

#include <float.h>
#include <math.h>

// What stedc needs for a matrix of this size, which is enough for both of its halves, or a merge.
static int work_length(int n) { return 1 + 4 * n + n * n; }
static int index_length(int n) { return 3 + 5 * n; }

tridiagonal take_tridiagonal(arena *room, double *diagonal, matrix vectors) {
  tridiagonal t = {diagonal, take_matrix(room, vectors.rows, 1).data, .vectors = vectors};
  t.work = take_matrix(room, work_length(vectors.rows), 1).data;
  t.indices = (int *)take_matrix(room, index_length(vectors.rows), 1).data;
  return t;
}

static int solve_part(const tridiagonal *t, int start, int n) {
  int info = 0, is_second = start > 0;
  t->vectors.call->dstedc(
      "I", &n, t->diagonal + start, t->beside + start, element(t->vectors, start, start),
      &t->vectors.leading, t->work + (is_second ? work_length(start) : 0), &(int){work_length(n)},
      t->indices + (is_second ? index_length(start) : 0), &(int){index_length(n)}, &info, 1);
  return info;
}

typedef struct {
  const tridiagonal *t;
  int bounds[3], info[2];
} halves;

static void solve_half(void *context, int half) {
  halves *job = context;
  job->info[half] =
      solve_part(job->t, job->bounds[half], job->bounds[half + 1] - job->bounds[half]);
}

// LAPACK then solves each block at its own scale, which is more exact.
static bool falls_into_blocks(const tridiagonal *t) {
  const double *d = t->diagonal;
  for (int i = 0; i + 1 < t->vectors.rows; i++)
    if (fabs(t->beside[i]) <= DBL_EPSILON * sqrt(fabs(d[i])) * sqrt(fabs(d[i + 1]))) return true;
  return false;
}

static int merge(const tridiagonal *t, int cut, double link) {
  matrix z = t->vectors;
  int n = z.rows, info = 0, *order = t->indices;
  for (int i = 0; i < n; i++) order[i] = 1 + (i < cut ? i : i - cut);
  z.call->dlaed1(&n, t->diagonal, z.data, &z.leading, order, &link, &cut, t->work, order + n,
                 &info);
  if (info) return info;
  const int forwards = true, one = 1;
  z.call->dlapmt(&forwards, &one, &n, t->diagonal, &one, order);
  z.call->dlapmt(&forwards, &n, &n, z.data, &z.leading, order);
  return 0;
}

int decompose_tridiagonal(const tridiagonal *t) {
  int n = t->vectors.rows, cut = n / 2;
  if (falls_into_blocks(t)) return solve_part(t, 0, n);
  // A merge takes for granted that the largest element is about 1.
  double scale = fabs(t->diagonal[n - 1]);
  for (int i = 0; i + 1 < n; i++)
    scale = fmax(scale, fmax(fabs(t->diagonal[i]), fabs(t->beside[i])));
  for (int i = 0; i + 1 < n; i++) t->beside[i] /= scale;
  for (int i = 0; i < n; i++) t->diagonal[i] /= scale;
  // The matrix is its halves, changed like this, plus a matrix of rank one.
  double link = t->beside[cut - 1];
  t->diagonal[cut - 1] -= fabs(link);
  t->diagonal[cut] -= fabs(link);
  set_to_zero(t->vectors);
  halves job = {t, .bounds = {0, cut, n}};
  side_by_side(2, solve_half, &job);
  int info = job.info[0] || job.info[1] || merge(t, cut, link);
  for (int i = 0; i < n; i++) t->diagonal[i] *= scale;
  return info;
}
