// Softmax of contiguous lines. Each is read from memory once, and finished while it is in the
// cache.
#include <math.h>
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/fold.h"
#include "backend/cpu/lines.h"
#include "backend/cpu/workspace.h"

// The work in an element, as parallel_ranges counts it.
enum { ELEMENT_COST = 32 };

// Neighbouring lines are not written one after another, so both ends of each go through the cache.
enum { LONG_STREAM_BYTES = 16 * CACHE_LINE };

// As much of the next line as the core can have on its way while it finishes this one.
enum { PREFETCHED_BYTES = 32 * CACHE_LINE };

typedef struct {
  line_set lines;
  tensa_dtype dtype;
  folder sum;
  char *output;
  bool streaming;
} softmax_job;

typedef struct {
  const softmax_job *job;
  partial_line held;
  alignas(CACHE_LINE) char weights[SOFTMAX_LONGEST_BYTES];
  char sums[SOFTMAX_LONGEST_BYTES / FOLD_INPUTS];
} softmax_task;
_Static_assert(sizeof(softmax_task) <= WORKSPACE_BYTES, "the task outgrows its workspace");

// Zeros round the weights up to whole vectors for each operand of the fold.
enum { PADDING_STEP = 8 * FOLD_INPUTS };

static const void *add_weights(softmax_task *task) {
  const line_set *lines = &task->job->lines;
  int64_t padded = round_up_to(lines->length, PADDING_STEP);
  memset(task->weights + lines->length * lines->size, 0,
         (size_t)((padded - lines->length) * lines->size));
  return fold_rows(&task->job->sum, task->sums, task->weights, padded, 1);
}

static void finish_line(void *context, int64_t index, const char *line, const void *largest) {
  softmax_task *task = context;
  const softmax_job *job = task->job;
  int64_t length = job->lines.length, bytes = length * job->lines.size;
  char *weights = task->weights, *out = job->output + index * bytes;
  elementwise_kernel *divide = cpu_kernels.softmax_shares[job->dtype];
  if (divide && isfinite(tensa_scalar_load(job->dtype, largest).real)) {
    cpu_kernels.softmax_weights[job->dtype](weights, (const void *[]){line, largest}, length);
  } else {
    divide = cpu_kernels.scale_down[job->dtype];
    cpu_kernels.apply_one[TENSA_OP_SUBTRACT][job->dtype](weights, (const void *[]){line, largest},
                                                         length);
    cpu_kernels.apply[TENSA_OP_EXP][job->dtype](weights, (const void *[]){weights}, length);
  }
  for (int64_t at = 0; at < smaller(bytes, PREFETCHED_BYTES); at += CACHE_LINE)
    __builtin_prefetch(line + job->lines.stride + at);
  divide(job->streaming ? weights : out, (const void *[]){weights, add_weights(task)}, length);
  if (job->streaming) cpu_kernels.stream(&task->held, out, weights, bytes);
}

static void run_lines(void *context, int64_t first, int64_t end) {
  const softmax_job *job = context;
  softmax_task *task = workspace_claim();
  task->job = job;
  task->held.end = NULL;
  visit_extremes(&job->lines, cpu_kernels.largest[job->dtype], first, end, finish_line, task);
  if (job->streaming) cpu_kernels.finish_streaming(&task->held, 1);
  workspace_return(task);
}

tensa_status cpu_softmax(const tensa_tensor *values, const tensa_tensor *out) {
  softmax_job job = {.lines = lines_of(values),
                     .dtype = values->dtype,
                     .sum = folder_for(TENSA_OP_ADD, values->dtype),
                     .output = tensa_host_data(out)};
  int64_t count = values->shape.size[0], line_bytes = job.lines.length * job.lines.size;
  job.streaming = is_worth_streaming(count * line_bytes) && line_bytes >= LONG_STREAM_BYTES;
  parallel_ranges(count, job.lines.length * ELEMENT_COST, run_lines, &job);
  return TENSA_OK;
}
