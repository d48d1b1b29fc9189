#include "backend/cpu/cpu.h"
#include "base/integers.h"
#include "formulas/dialect.h"

#include "formulas/narrow.inc"

enum { SCAN_WIDTH = 512 };

#define T uint64_t
#define DTYPE uint64
#include "formulas/integer.inc"

#include "backend/cpu/scan_lines.inc"

#define T float
#define DTYPE float32
#include "backend/cpu/scan_lines.inc"

#define T double
#define DTYPE float64
#include "backend/cpu/scan_lines.inc"

tensa_status cpu_scan(const tensa_tensor *values) {
  const int64_t *size = values->shape.size;
  range_task *task = values->dtype == TENSA_FLOAT32   ? scan_strips_float32
                     : values->dtype == TENSA_FLOAT64 ? scan_strips_float64
                                                      : scan_strips_uint64;
  int64_t strip_cost = size[1] * smaller(size[2], SCAN_WIDTH) * 16;
  parallel_ranges(size[0] * divide_up(size[2], SCAN_WIDTH), strip_cost, task, (void *)values);
  return TENSA_OK;
}

tensa_status cpu_scan_products(const tensa_tensor *values) {
  const int64_t *size = values->shape.size;
  tensa_dtype part = tensa_dtypes[values->dtype].part;
  range_task *task = part == TENSA_FLOAT32   ? multiply_lines_float32
                     : part == TENSA_FLOAT64 ? multiply_lines_float64
                                             : multiply_lines_uint64;
  parallel_ranges(size[0], size[1] * size[2] * 16, task, (void *)values);
  return TENSA_OK;
}
