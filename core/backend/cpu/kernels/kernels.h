// The innermost loops. Each file in this folder is compiled once per instruction set, and
// tensa_cpu() installs the best one that the machine runs.
#ifndef TENSA_BACKEND_CPU_KERNELS_KERNELS_H
#define TENSA_BACKEND_CPU_KERNELS_KERNELS_H

#include "backend/resize_pass.h"
#include "tensa/op_table.h"

enum { CACHE_LINE = 64, VECTOR_BYTES = 16, MAX_WINDOWS = 4, SEARCH_CHUNK_BYTES = 1024 };

// For functions that are only fast once a size or a function that they take is a constant.
#define SPECIALISED static inline __attribute__((always_inline))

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

// The start of a cache line, held back in case the next write completes it.
typedef struct {
  char *end; // where that write would begin
  int64_t length;
  char bytes[CACHE_LINE];
} partial_line;

// The position from 0 of the first largest, or first smallest, element; or of the first NaN.
typedef int64_t search_kernel(const void *values, int64_t count);

// Makes one line of `length` elements out of those from `in` on, which are `stride` bytes apart.
typedef void blend_kernel(void *out, const char *in, int64_t stride, const int32_t *taps,
                          int64_t length);

typedef struct {
  elementwise_kernel *apply[TENSA_OP_COUNT][TENSA_DTYPE_COUNT];
  elementwise_kernel *convert[TENSA_DTYPE_COUNT][TENSA_DTYPE_COUNT]; // [to][from]
  search_kernel *find_largest[TENSA_DTYPE_COUNT], *find_smallest[TENSA_DTYPE_COUNT];
  blend_kernel *blend[RESIZE_FORMULA_COUNT];

  // These move between a grid and packed rows.
  void (*gather)(char *out, const char *in, const grid *from, int64_t rows, int64_t columns);
  void (*scatter)(char *out, const char *in, const grid *to, int64_t rows, int64_t columns);

  // Writes 16 bytes for each group, whatever it packs. NULL where there is no byte shuffle.
  void (*shuffle)(char *out, const char *in, const shuffle_pattern *pattern, int64_t groups);

  // A copy, of at least a cache line, that bypasses the cache. Finishing writes what is held back
  // and lets other threads see it all.
  void (*stream)(partial_line *held, char *out, const char *in, int64_t bytes);
  void (*finish_streaming)(partial_line *held, int64_t count);
} kernel_table;

extern kernel_table cpu_kernels;

typedef void kernel_installer(kernel_table *table);
kernel_installer install_elementwise_baseline, install_library_baseline, install_movement_baseline;
kernel_installer install_elementwise_avx2, install_library_avx2, install_movement_avx2;
kernel_installer install_resize_baseline, install_resize_avx2;
kernel_installer install_conversions_avx2; // replaces some of install_elementwise's

#endif
