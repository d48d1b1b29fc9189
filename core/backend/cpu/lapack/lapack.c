#include "backend/cpu/lapack/lapack.h"

#include <inttypes.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/lapack/call.h"
#include "backend/cpu/openblas.h"
#include "base/integers.h"

typedef struct {
  lapack_call first;
  int64_t bytes[TENSA_MOST_FACTORS]; // from one matrix to the next
  _Atomic int64_t first_failure;
  atomic_bool out_of_memory;
} lapack_job;

static void run_some(void *context, int64_t first, int64_t end) {
  lapack_job *job = context;
  lapack_call call = job->first;
  TENSA_SCOPED tensa_tensor room = {0};
  int64_t work_doubles = (int64_t)call.lwork * (1 + call.call->is_complex);
  // Room for a column past the end; see lapack.h.
  int64_t slack =
      call.call->is_complex ? 2 * larger(call.result[0].rows, call.result[0].columns) : 0;
  tensa_shape shape = {1, {work_doubles + call.lrwork + call.liwork + slack}};
  if (tensa_empty(&shape, TENSA_FLOAT64, tensa_cpu(), &room) != TENSA_OK) {
    job->out_of_memory = true;
    return;
  }
  call.work = tensa_host_data(&room);
  call.rwork = call.work + work_doubles;
  call.iwork = (int *)(call.rwork + call.lrwork);
  openblas_enter();
  for (int64_t at = first; at < smaller(end, job->first_failure); at++) {
    for (int i = 0; i < TENSA_MOST_FACTORS; i++)
      if (job->bytes[i] > 0)
        call.result[i].data = (double *)((char *)job->first.result[i].data + at * job->bytes[i]);
    if (run_call(&call)) continue;
    int64_t known = job->first_failure;
    while (at < known && !atomic_compare_exchange_weak(&job->first_failure, &known, at)) continue;
  }
  openblas_leave();
}

tensa_status lapack_run(const tensa_factoring *factoring, int64_t count,
                        tensa_tensor *const results[TENSA_MOST_FACTORS]) {
  lapack_job job = {.first = {.factoring = factoring}, .first_failure = count};
  lapack_call *call = &job.first;
  TENSA_TRY(find_routines(results[0]->dtype == TENSA_COMPLEX128, &call->call));
  for (int i = 0; i < TENSA_MOST_FACTORS && results[i]->storage; i++) {
    const tensa_shape *shape = &results[i]->shape;
    int rows = (int)shape->size[shape->ndim - 2], columns = (int)shape->size[shape->ndim - 1];
    call->result[i] = (matrix){call->call, tensa_host_data(results[i]), rows,
                               columns,    (int)larger(rows, 1),        false};
    job.bytes[i] = (int64_t)rows * columns * tensa_dtypes[results[i]->dtype].size;
  }
  if (factoring->right_side && call->result[1].columns == 0)
    return TENSA_REJECT("the right-hand side has no columns");
  measure_work(call);
  int64_t cost = job.bytes[0] * smaller(call->result[0].rows, call->result[0].columns) + 4096;
  parallel_ranges(count, cost, run_some, &job);
  if (job.out_of_memory) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for LAPACK");
  if (job.first_failure == count) return TENSA_OK;
  const char *failure = describe_fault(factoring->routine);
  if (count == 1) return TENSA_REJECT("the matrix %s", failure);
  return TENSA_REJECT("matrix %" PRId64 " of %" PRId64 " %s", job.first_failure + 1, count,
                      failure);
}
