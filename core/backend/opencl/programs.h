// Building programs, each at most once in a process.
#ifndef TENSA_BACKEND_OPENCL_PROGRAMS_H
#define TENSA_BACKEND_OPENCL_PROGRAMS_H

#include "backend/opencl/device.h"

// One for each file of kernels.
typedef enum {
  MAP_KERNELS,
  PACK_KERNELS,
  ROW_KERNELS,
  TILE_KERNELS,
  REDUCE_KERNELS,
  STRIP_KERNELS,
  INDEXED_KERNELS,
  SCAN_KERNELS,
  ORDER_KERNELS,
  RESIZE_KERNELS
} kernel_family;

static inline bool is_reduction(kernel_family family) {
  return family == REDUCE_KERNELS || family == STRIP_KERNELS;
}

enum { KNOWN_AXES = 3, UNKNOWN_STRIDE = INT8_MAX };

// All bytes, so that there is no padding in a key.
typedef struct {
  uint8_t family;
  uint8_t has_wide_indices;     // 64 bits, not 32
  uint8_t operand_count;        // in the layout argument
  uint8_t has_argument_buffers; // the layout and the constants are too large to be arguments
  uint8_t dtype;                // of the elements, for a family without a program
  uint8_t combine;              // for a reduction
  // The layout class of a large tensor, as kernels/blocks.cl explains it. Otherwise all 0.
  uint8_t cell, tile, streams;
  int8_t known_strides[MAX_OPERANDS][KNOWN_AXES];
} kernel_traits;

// Everything that a program's text depends on, and so its key in the cache.
// Shapes, offsets and constants are not here: they are arguments.
typedef struct {
  kernel_traits traits;
  const program *code; // NULL for a family without one
} kernel_source;

typedef struct built_kernel {
  struct built_kernel *next; // of the same program
  const char *name;
  cl_kernel kernel;
  int64_t largest_group;
} built_kernel;

// Builds the program if it is new. The caller holds the device's mutex.
tensa_status find_kernel(opencl_device *device, const kernel_source *source, const char *name,
                         const built_kernel **out);

#endif
