// The innermost loops. Each file in this folder is compiled once per instruction set, and
// tensa_cpu() installs the best one that the machine runs.
#ifndef TENSA_BACKEND_CPU_KERNELS_KERNELS_H
#define TENSA_BACKEND_CPU_KERNELS_KERNELS_H

#include "tensa/op_table.h"

enum { CACHE_LINE = 64, VECTOR_BYTES = 16, MAX_WINDOWS = 4 };

// All arrays are contiguous. `out` may be one of the inputs, but may not otherwise overlap them.
typedef void elementwise_kernel(void *out, const void *const *in, int64_t count);

// A group of nearby elements, picked out of a few 16-byte windows of memory and packed together.
typedef struct {
  int window_count;
  int64_t window_start[MAX_WINDOWS];        // in bytes from the group's first element, ascending
  uint8_t picks[MAX_WINDOWS][VECTOR_BYTES]; // for each packed byte, its place in the window
  int64_t packed_bytes, advance;            // from one group to the next, in `out` and `in`
} shuffle_pattern;

enum { NOT_IN_WINDOW = 0x80 };

// A grid of elements in memory, with strides in bytes.
typedef struct {
  int64_t size, row_stride, column_stride;
} grid;

typedef struct {
  elementwise_kernel *apply[TENSA_OP_COUNT][TENSA_DTYPE_COUNT];
  elementwise_kernel *convert[TENSA_DTYPE_COUNT][TENSA_DTYPE_COUNT]; // [to][from]

  // These move between a grid and packed rows.
  void (*gather)(char *out, const char *in, const grid *from, int64_t rows, int64_t columns);
  void (*scatter)(char *out, const char *in, const grid *to, int64_t rows, int64_t columns);

  // Writes 16 bytes for each group, whatever it packs. NULL where there is no byte shuffle.
  void (*shuffle)(char *out, const char *in, const shuffle_pattern *pattern, int64_t groups);

  // A copy that bypasses the cache. Other threads may only read it after finish_streaming.
  void (*stream)(char *out, const char *in, int64_t bytes);
  void (*finish_streaming)(void);
} kernel_table;

extern kernel_table cpu_kernels;

typedef void kernel_installer(kernel_table *table);
kernel_installer install_elementwise_baseline, install_library_baseline, install_movement_baseline;
kernel_installer install_elementwise_avx2, install_library_avx2, install_movement_avx2;

#endif
