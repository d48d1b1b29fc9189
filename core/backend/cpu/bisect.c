// Binary search for many values.
#include <math.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/kernels/kernels.h"
#include "formulas/suffix.h"

// Searches that take their steps together wait for memory together.
enum { SEARCHES = 8 };

typedef struct {
  const void *sorted, *values;
  int64_t *positions;
  int64_t length, origin;
  bool right;
} search_job;

#define T int32_t
#define DTYPE int32
#include "backend/cpu/bisect.inc"

#define T uint32_t
#define DTYPE uint32
#include "backend/cpu/bisect.inc"

#define T int64_t
#define DTYPE int64
#include "backend/cpu/bisect.inc"

#define T uint64_t
#define DTYPE uint64
#include "backend/cpu/bisect.inc"

#define T float
#define DTYPE float32
#include "backend/cpu/bisect.inc"

#define T double
#define DTYPE float64
#include "backend/cpu/bisect.inc"

tensa_status cpu_search(const tensa_tensor *sorted, const tensa_tensor *values, bool right,
                        int64_t origin, const tensa_tensor *positions) {
  static range_task *const tasks[TENSA_DTYPE_COUNT] = {
      [TENSA_INT32] = search_int32,     [TENSA_UINT32] = search_uint32,
      [TENSA_INT64] = search_int64,     [TENSA_UINT64] = search_uint64,
      [TENSA_FLOAT32] = search_float32, [TENSA_FLOAT64] = search_float64};
  search_job job = {.sorted = tensa_host_data(sorted),
                    .values = tensa_host_data(values),
                    .positions = tensa_host_data(positions),
                    .length = sorted->shape.size[0],
                    .origin = origin,
                    .right = right};
  parallel_ranges(tensa_element_count(&values->shape), 128, tasks[values->dtype], &job);
  return TENSA_OK;
}
