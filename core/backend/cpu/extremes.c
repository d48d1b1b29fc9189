#include "backend/cpu/cpu.h"
#include "backend/cpu/kernels/kernels.h"

typedef struct {
  search_kernel *search;
  const char *values;
  int64_t *positions;
  int64_t length, line_bytes, origin;
} search_job;

static void search_lines(void *context, int64_t first, int64_t end) {
  const search_job *job = context;
  for (int64_t line = first; line < end; line++)
    job->positions[line] =
        job->origin + job->search(job->values + line * job->line_bytes, job->length);
}

tensa_status cpu_find_extremes(const tensa_tensor *values, bool largest, int64_t origin,
                               const tensa_tensor *positions) {
  const tensa_dtype_traits *traits = &tensa_dtypes[values->dtype];
  search_job job = {
      .search = (largest ? cpu_kernels.find_largest : cpu_kernels.find_smallest)[traits->computed],
      .values = tensa_host_data(values),
      .positions = tensa_host_data(positions),
      .length = values->shape.size[1],
      .line_bytes = values->shape.size[1] * traits->size,
      .origin = origin,
  };
  parallel_ranges(values->shape.size[0], job.line_bytes + CACHE_LINE, search_lines, &job);
  return TENSA_OK;
}
