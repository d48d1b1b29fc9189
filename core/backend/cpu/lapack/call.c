#include "backend/cpu/lapack/call.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/lapack/large.h"
#include "backend/cpu/openblas.h"
#include "base/integers.h"

// With lengths of -1, a routine only writes the length that it needs into each work space.
static bool is_query(const lapack_call *c) { return c->lwork < 0; }

// A smaller matrix is quicker in one piece.
static bool is_large(matrix a) { return smaller(a.rows, a.columns) >= 192; }

static int any_getrf(matrix a, int *pivots) {
  if (is_large(a)) return large_getrf(a, pivots);
  int info = 0;
  a.call->getrf(&a.rows, &a.columns, a.data, &a.leading, pivots, &info);
  return info;
}

static int run_lu(const lapack_call *c) {
  any_getrf(c->result[0], (int *)c->result[1].data);
  return 0; // a singular matrix has its factors too
}

static double size_at(matrix a, int row, int column) {
  const double *at = element(a, row, column);
  return fabs(at[0]) + (a.call->is_complex ? fabs(at[1]) : 0);
}

// LAPACK notices only a pivot of exactly 0. That of {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}} may be 1e-16
// instead: no more than the rounding error of the terms that were subtracted to give it.
static bool is_noise(matrix lu, int pivot) {
  double bound = 0, terms = 0, size = size_at(lu, pivot, pivot);
  // No element of L is larger than 2, so its row, which is slow to read, is seldom needed.
  for (int at = 0; at < pivot; at++) bound += 2 * size_at(lu, at, pivot);
  if (size > bound * pivot * DBL_EPSILON) return false;
  for (int at = 0; at < pivot; at++) terms += size_at(lu, pivot, at) * size_at(lu, at, pivot);
  return size <= terms * pivot * DBL_EPSILON;
}

// Fixed, so that the threads do not change the rounding.
enum { SIDES_PER_GROUP = 128 };

typedef struct {
  matrix lu, sides;
  int *pivots;
} linear_system;

static void solve_groups(void *context, int64_t first, int64_t end) {
  const linear_system *system = context;
  matrix lu = system->lu, b = system->sides;
  openblas_enter();
  for (int64_t side = first * SIDES_PER_GROUP; side < end * SIDES_PER_GROUP;
       side += SIDES_PER_GROUP)
    lu.call->getrs("N", &lu.rows, &(int){(int)smaller(SIDES_PER_GROUP, b.columns - side)}, lu.data,
                   &lu.leading, system->pivots, element(b, 0, side), &b.leading, &(int){0}, 1);
  openblas_leave();
}

static int run_solve(const lapack_call *c) {
  matrix a = c->result[0], b = c->result[1];
  int info = 0, *pivots = (int *)c->result[2].data;
  // For a batch of small systems, one call is quicker than two.
  bool is_one_call = !is_large(a) && b.columns <= SIDES_PER_GROUP;
  if (is_one_call)
    c->call->gesv(&a.rows, &b.columns, a.data, &a.leading, pivots, b.data, &b.leading, &info);
  else
    info = any_getrf(a, pivots);
  for (int pivot = 1; pivot < a.rows && !info; pivot++) info = is_noise(a, pivot);
  if (info || is_one_call) return info;
  openblas_leave(); // or the groups could wait for this call to end
  parallel_ranges(divide_up(b.columns, SIDES_PER_GROUP), (int64_t)a.rows * a.rows * SIDES_PER_GROUP,
                  solve_groups, &(linear_system){a, b, pivots});
  openblas_enter();
  return 0;
}

static int run_cholesky(const lapack_call *c) {
  matrix a = c->result[0];
  if (is_large(a)) return large_potrf(a);
  int info = 0;
  c->call->potrf("L", &a.rows, a.data, &a.leading, &info, 1);
  return info;
}

static int run_qr(const lapack_call *c) {
  matrix a = c->result[0], q = c->result[1], factors = adjoint(c->result[2]);
  int info = 0, count = factors.columns;
  c->call->geqrf(&a.rows, &a.columns, a.data, &a.leading, factors.data, c->work, &c->lwork, &info);
  if (q.columns == 0) return info;
  double first_need = c->work[0];
  if (!is_query(c))
    memcpy(q.data, a.data, (size_t)(element(a, 0, count) - a.data) * sizeof(double));
  c->call->orgqr(&q.rows, &q.columns, &count, q.data, &q.leading, factors.data, c->work, &c->lwork,
                 &info);
  c->work[0] = fmax(first_need, c->work[0]);
  return info;
}

static int run_eigh(const lapack_call *c) {
  matrix a = c->result[0];
  double *values = c->result[1].data;
  int info = 0;
  if (c->call->is_complex)
    c->call->zheevd("V", "L", &a.rows, a.data, &a.leading, values, c->work, &c->lwork, c->rwork,
                    &c->lrwork, c->iwork, &c->liwork, &info, 1, 1);
  else
    c->call->dsyevd("V", "L", &a.rows, a.data, &a.leading, values, c->work, &c->lwork, c->iwork,
                    &c->liwork, &info, 1, 1);
  return info;
}

static int run_svd(const lapack_call *c) {
  matrix a = c->result[0], u = c->result[1], vt = c->result[3];
  double *values = c->result[2].data;
  text job = (text[]){"S", "A", "N"}[c->factoring->vectors];
  int info = 0, least = c->result[2].rows;
  if (c->call->is_complex)
    c->call->zgesdd(job, &a.rows, &a.columns, a.data, &a.leading, values, u.data, &u.leading,
                    vt.data, &vt.leading, c->work, &c->lwork, c->rwork, c->iwork, &info, 1);
  else
    c->call->dgesdd(job, &a.rows, &a.columns, a.data, &a.leading, values, u.data, &u.leading,
                    vt.data, &vt.leading, c->work, &c->lwork, c->iwork, &info, 1);
  if (!is_query(c)) return info;
  // It does not tell these two, which its manual gives.
  double most = (double)larger(a.rows, a.columns);
  c->iwork[0] = 8 * least;
  if (c->call->is_complex)
    c->rwork[0] = least * (*job == 'N' ? 7 : fmax(5.0 * least + 7, 2 * (most + least) + 1));
  return info;
}

static int run_lstsq(const lapack_call *c) {
  matrix a = c->result[0], b = c->result[1];
  double *values = c->result[2].data;
  int info = 0, *rank = (int *)c->result[3].data;
  // LAPACK takes a tolerance of 0, or of 1 or more, for its own default.
  double rtol = fmin(fmax(c->factoring->rtol, DBL_MIN), 1 - DBL_EPSILON);
  if (c->call->is_complex)
    c->call->zgelsd(&a.rows, &a.columns, &b.columns, a.data, &a.leading, b.data, &b.leading, values,
                    &rtol, rank, c->work, &c->lwork, c->rwork, c->iwork, &info);
  else
    c->call->dgelsd(&a.rows, &a.columns, &b.columns, a.data, &a.leading, b.data, &b.leading, values,
                    &rtol, rank, c->work, &c->lwork, c->iwork, &info);
  return info;
}

static const struct {
  int (*run)(const lapack_call *call); // gives 0 on success
  const char *failure;
} routines[] = {
    [TENSA_LU] = {run_lu, NULL},
    [TENSA_SOLVE] = {run_solve, "is singular; lstsq and pinv accept that"},
    [TENSA_CHOLESKY] = {run_cholesky, "is not positive definite"},
    [TENSA_EIGH] = {run_eigh, "did not converge"},
    [TENSA_QR] = {run_qr, "could not be factored"},
    [TENSA_SVD] = {run_svd, "did not converge"},
    [TENSA_LSTSQ] = {run_lstsq, "did not converge"},
};

const char *describe_fault(tensa_routine routine) { return routines[routine].failure; }

// LAPACK's own routines first scale a matrix that might overflow or underflow.
static bool needs_scaling(matrix a, bool is_lower) {
  double largest = 0;
  for (int column = 0; column < a.columns; column++) {
    const double *elements = element(a, 0, column);
    for (int row = is_lower ? column : 0; row < a.rows; row++)
      if (fabs(elements[row]) > largest) largest = fabs(elements[row]);
  }
  return largest < 0x1p-400 || largest > 0x1p400;
}

// From this ratio of the sides on, LAPACK's SVD starts with a QR, which changes the vectors' signs.
// internal/arrays/tall.lua takes that step on all cores.
static bool is_oblong(matrix a) {
  return larger(a.rows, a.columns) >= smaller(a.rows, a.columns) * 11 / 6;
}

// Runs or measures the routine of large.h that takes an arena. Returns false if none suits.
static bool run_in_arena(const lapack_call *c, arena *room, int *info) {
  tensa_routine routine = c->factoring->routine;
  const matrix *result = c->result, a = result[0];
  if (!is_large(a)) return false;
  if (routine == TENSA_QR) {
    large_geqrf(room, a, adjoint(result[2]), result[1]);
    return true;
  }
  bool is_eigh = routine == TENSA_EIGH, is_svd = routine == TENSA_SVD && !is_oblong(a);
  if (!(is_eigh || is_svd) || c->call->is_complex || (room->data && needs_scaling(a, is_eigh)))
    return false;
  *info = is_eigh ? large_syevd(room, a, result[1].data)
                  : large_gesdd(room, a, result[2].data, result[1], result[3]);
  return true;
}

bool run_call(const lapack_call *call) {
  int info = 0;
  if (!run_in_arena(call, &(arena){call->call, call->work, 0}, &info))
    info = routines[call->factoring->routine].run(call);
  return info == 0;
}

// There must be enough for either way, since the elements may decide between them.
void measure_work(lapack_call *call) {
  tensa_routine routine = call->factoring->routine;
  double work[2] = {1}, rwork = 1;
  int iwork = 1;
  lapack_call query = *call;
  query.work = work;
  query.rwork = &rwork;
  query.iwork = &iwork;
  query.lwork = query.lrwork = query.liwork = -1;
  if (routine >= TENSA_EIGH) routines[routine].run(&query);
  arena room = {call->call, NULL, 0};
  run_in_arena(call, &room, &(int){0});
  call->lwork =
      (int)fmin(fmax(work[0], (double)room.used / (1 + call->call->is_complex)), INT32_MAX);
  call->lrwork = (int)fmin(rwork, INT32_MAX);
  call->liwork = iwork;
}
