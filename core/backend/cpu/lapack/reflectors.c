#include "backend/cpu/lapack/reflectors.h"

#include "backend/cpu/workspace.h"
#include "base/integers.h"

_Static_assert(sizeof(double[2][STRIP][STRIP]) <= WORKSPACE_BYTES, "larfb outgrows the workspace");

reflectors take_reflectors(arena *room, int length, int count) {
  reflectors q = {.vectors = take_matrix(room, length, count)};
  q.factors = take_matrix(room, 1, count);
  q.triangles = take_matrix(room, STRIP, count);
  return q;
}

void make_triangle(const reflectors *q, int start, int width) {
  matrix v = below(q->vectors, start, start, width);
  v.call->larft("F", "C", &v.rows, &v.columns, v.data, &v.leading, element(q->factors, 0, start),
                element(q->triangles, 0, start), &q->triangles.leading, 1, 1);
}

static void make_triangle_task(void *q, int start, int width) { make_triangle(q, start, width); }

void make_triangles(reflectors *q) { in_strips(0, q->vectors.columns, make_triangle_task, q); }

void reflect_strip(const reflectors *q, int start, bool is_adjoint, matrix target) {
  matrix v = below(q->vectors, start, start, (int)smaller(STRIP, q->vectors.columns - start));
  matrix c = stored(below(target, target.rows - v.rows, 0, target.columns));
  text form = is_adjoint == target.is_adjoint ? "N" : v.call->is_complex ? "C" : "T";
  void *work = workspace_claim();
  v.call->larfb(target.is_adjoint ? "R" : "L", form, "F", "C", &c.rows, &c.columns, &v.columns,
                v.data, &v.leading, element(q->triangles, 0, start), &q->triangles.leading, c.data,
                &c.leading, work, &(int){STRIP}, 1, 1, 1, 1);
  workspace_return(work);
}

typedef struct {
  const reflectors *q;
  matrix target;
  bool is_identity;
} application;

// A column of the identity is still zero in the rows that later reflections work on.
static void apply_to_strip(void *context, int start, int width) {
  const application *job = context;
  int last = job->q->vectors.columns - 1;
  if (job->is_identity) last = (int)smaller(last, start);
  for (int first = last - last % STRIP; first >= 0; first -= STRIP)
    reflect_strip(job->q, first, false, below(job->target, 0, start, width));
}

void apply_reflectors(const reflectors *q, matrix target, bool is_identity) {
  in_strips(0, target.columns, apply_to_strip, &(application){q, target, is_identity});
}
