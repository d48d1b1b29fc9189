// Compiling, caching and launching kernels.
#ifndef TENSA_BACKEND_OPENCL_LAUNCH_H
#define TENSA_BACKEND_OPENCL_LAUNCH_H

#include "backend/opencl/device.h"

typedef enum {
  MAP_KERNELS,
  REDUCE_KERNELS,
  INDEXED_KERNELS,
  SCAN_KERNELS,
  ORDER_KERNELS,
  RESIZE_KERNELS
} kernel_family;

// Everything that a program's text depends on, and so its key in the cache.
// Shapes, strides and constants are not here: they are arguments.
typedef struct {
  struct {
    uint8_t family;
    uint8_t has_wide_indices;  // 64 bits, not 32
    uint8_t operand_count;     // in the layout argument
    uint8_t has_layout_buffer; // the layout is too large to be an argument
    uint8_t dtype;             // of the elements, for a family without a program
    uint8_t combine;           // for a reduction
  } traits;
  const program *code; // NULL for a family without one
} kernel_source;

typedef struct {
  const char *name;
  int count;
  struct {
    size_t size;
    const void *value;
  } arguments[8 + MAX_OPERANDS + MAX_CONSTANTS];
  int64_t items[3]; // the least to run along each dimension; 0 for an unused one
  int64_t group[2]; // a required work-group size; 0 leaves it to the launcher
  // Runs instead, with the same arguments, if the device cannot make a group of that size.
  struct {
    const char *name;
    int64_t items;
  } ungrouped;
} kernel_call;

// The value must stay where it is until the launch.
static inline void call_pass(kernel_call *call, const void *value, size_t size) {
  call->arguments[call->count].value = value;
  call->arguments[call->count++].size = size;
}

static inline void call_pass_buffer(kernel_call *call, tensa_storage *storage) {
  call_pass(call, &storage->memory, sizeof(cl_mem));
}

// Builds the program if it is new, and queues the kernel without waiting for it.
tensa_status opencl_launch(opencl_device *device, const kernel_source *source,
                           const kernel_call *call);

// A loop as the `loop_layout` of kernels/layout.cl.
typedef struct {
  union {
    int32_t narrow[1 + TENSA_MAX_RANK + MAX_OPERANDS * (1 + TENSA_MAX_RANK)];
    int64_t wide[1 + TENSA_MAX_RANK + MAX_OPERANDS * (1 + TENSA_MAX_RANK)];
  };
} layout_argument;

// Packs the loop into `layout`, passes it as the first argument, and notes its form in `source`.
void call_pass_layout(kernel_call *call, kernel_source *source, const strided_loop *loop,
                      layout_argument *layout);

#endif
