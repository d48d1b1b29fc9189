#include "backend/cpu/lapack/matrix.h"

#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/openblas.h"
#include "base/integers.h"

void set_to_zero(matrix a) {
  a = stored(a);
  for (int column = 0; column < a.columns; column++)
    memset(element(a, 0, column), 0, (size_t)a.rows * sizeof(double) * (1U + a.call->is_complex));
}

void set_to_identity(matrix a) {
  set_to_zero(a);
  for (int i = 0; i < smaller(a.rows, a.columns); i++) *element(a, i, i) = 1;
}

static text form_of(matrix a) { return a.is_adjoint ? "C" : "N"; }

void add_product(matrix c, double factor, matrix a, matrix b) {
  const double factors[2] = {factor}, keep[2] = {1};
  matrix memory = stored(a);
  // A general product would repack the matrix only to read it once.
  if (c.columns == 1 && !c.call->is_complex)
    c.call->dgemv(form_of(a), &memory.rows, &memory.columns, factors, a.data, &a.leading, b.data,
                  &(int){b.is_adjoint ? b.leading : 1}, keep, c.data, &(int){1}, 1);
  else
    c.call->gemm(form_of(a), form_of(b), &c.rows, &c.columns, &a.columns, factors, a.data,
                 &a.leading, b.data, &b.leading, keep, c.data, &c.leading, 1, 1);
}

typedef struct {
  atomic_int next;
  int count;
  void (*task)(void *context, int index);
  void *context;
} task_queue;

static void take_tasks(void *context, int64_t thread) {
  (void)thread;
  task_queue *queue = context;
  if (queue->next >= queue->count) return;
  openblas_enter();
  for (int index = queue->next++; index < queue->count; index = queue->next++)
    queue->task(queue->context, index);
  openblas_leave();
}

void side_by_side(int count, void (*task)(void *context, int index), void *context) {
  openblas_leave(); // or the tasks could wait for the caller's turn to end
  tensa_parallel_for(smaller(count, tensa_thread_count()), take_tasks,
                     &(task_queue){0, count, task, context});
  openblas_enter();
}

typedef struct {
  int first, end;
  strip_task *task;
  void *context;
} strip_job;

static void run_strip(void *context, int index) {
  const strip_job *job = context;
  int start = job->first + index * STRIP;
  job->task(job->context, start, (int)smaller(STRIP, job->end - start));
}

void in_strips(int first, int end, strip_task *task, void *context) {
  side_by_side(count_strips(end - first), run_strip, &(strip_job){first, end, task, context});
}

// Some of OpenBLAS's kernels round by how their operands are aligned, so that is always the same.
matrix take_matrix(arena *room, int rows, int columns) {
  enum { DOUBLES_PER_LINE = 8 };
  double *data = room->data ? room->data + room->used : NULL;
  room->used +=
      round_up_to((int64_t)rows * columns * (1 + room->call->is_complex), DOUBLES_PER_LINE);
  return (matrix){room->call, data, rows, columns, (int)larger(rows, 1), false};
}
