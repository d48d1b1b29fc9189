// LU, Cholesky and QR. LAPACK factors a strip, the panel, and then the strips to its right are
// brought up to date side by side. The first of those goes straight on to be the next panel.
#include "backend/cpu/lapack/large.h"
#include "backend/cpu/lapack/reflectors.h"
#include "base/integers.h"

typedef struct {
  matrix a;
  strip_task *factor, *update;
  int panel; // its first column
  int info;
  int *pivots;
  reflectors q;
} factoring;

static void update_and_look_ahead(void *context, int start, int width) {
  factoring *job = context;
  job->update(job, start, width);
  if (start == job->panel + STRIP && start < job->a.rows) job->factor(job, start, width);
}

static void factor_panels(factoring *job, bool stops_at_failure) {
  job->factor(job, 0, STRIP);
  for (; job->panel < smaller(job->a.rows, job->a.columns - STRIP); job->panel += STRIP) {
    if (stops_at_failure && job->info) return;
    in_strips(job->panel + STRIP, job->a.columns, update_and_look_ahead, job);
  }
}

static const double ONE[2] = {1};

// ---- LU

static void factor_lu(void *context, int start, int width) {
  factoring *job = context;
  matrix panel = below(job->a, start, start, width);
  int info = 0, *pivots = job->pivots + start;
  panel.call->getrf(&panel.rows, &width, panel.data, &panel.leading, pivots, &info);
  for (int i = 0; i < width; i++) pivots[i] += start;
  if (info && !job->info) job->info = start + info;
}

static void exchange_rows(const factoring *job, int start, int width, int first, int end) {
  job->a.call->laswp(&width, element(job->a, 0, start), &job->a.leading, &(int){first + 1}, &end,
                     job->pivots, &(int){1});
}

static void update_lu(void *context, int start, int width) {
  const factoring *job = context;
  int panel = job->panel, rest = panel + STRIP;
  matrix a = job->a, u = part(a, panel, start, STRIP, width);
  exchange_rows(job, start, width, panel, rest);
  a.call->trsm("L", "L", "N", "U", &u.rows, &u.columns, ONE, element(a, panel, panel), &a.leading,
               u.data, &a.leading, 1, 1, 1, 1);
  add_product(below(a, rest, start, width), -1, below(a, rest, panel, STRIP), u);
}

static void follow_later_exchanges(void *context, int start, int width) {
  const factoring *job = context;
  exchange_rows(job, start, width, start + width, job->a.rows);
}

int large_getrf(matrix a, int *pivots) {
  factoring job = {a, factor_lu, update_lu, .pivots = pivots};
  factor_panels(&job, false);
  in_strips(0, job.panel, follow_later_exchanges, &job);
  return job.info;
}

// ---- Cholesky

static void factor_cholesky(void *context, int start, int width) {
  factoring *job = context;
  matrix a = job->a, rest = below(a, start + width, start, width);
  double *corner = element(a, start, start);
  a.call->potrf("L", &width, corner, &a.leading, &job->info, 1);
  if (job->info)
    job->info += start;
  else
    a.call->trsm("R", "L", "C", "N", &rest.rows, &width, ONE, corner, &a.leading, rest.data,
                 &a.leading, 1, 1, 1, 1);
}

static void update_cholesky(void *context, int start, int width) {
  const factoring *job = context;
  matrix l = below(job->a, start, job->panel, STRIP);
  add_product(below(job->a, start, start, width), -1, l, adjoint(part(l, 0, 0, width, STRIP)));
}

int large_potrf(matrix a) {
  factoring job = {a, factor_cholesky, update_cholesky, .info = 0};
  factor_panels(&job, true);
  return job.info;
}

// ---- QR

static void factor_qr(void *context, int start, int width) {
  factoring *job = context;
  matrix panel = below(job->a, start, start, width);
  _Alignas(64) double work[2 * STRIP];
  panel.call->geqrf(&panel.rows, &width, panel.data, &panel.leading,
                    element(job->q.factors, 0, start), work, &width, &job->info);
  make_triangle(&job->q, start, (int)smaller(width, panel.rows));
}

static void update_qr(void *context, int start, int width) {
  const factoring *job = context;
  reflect_strip(&job->q, job->panel, true, below(job->a, 0, start, width));
}

void large_geqrf(arena *room, matrix a, matrix factors, matrix q) {
  int count = (int)smaller(a.rows, a.columns);
  factoring job = {a, factor_qr, update_qr,
                   .q = {below(a, 0, 0, count), factors, take_matrix(room, STRIP, count)}};
  if (!room->data) return;
  factor_panels(&job, false);
  set_to_identity(q);
  apply_reflectors(&job.q, q, true);
}
