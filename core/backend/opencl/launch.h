// Passing arguments to kernels, and launching them.
#ifndef TENSA_BACKEND_OPENCL_LAUNCH_H
#define TENSA_BACKEND_OPENCL_LAUNCH_H

#include "backend/opencl/programs.h"

// PoCL compiles a kernel again for each size of work-group, so most kernels have only this one.
enum { GROUP_SIZE = 256 };

typedef struct {
  const char *name;
  int count;
  struct {
    size_t size;
    const void *value;
    const tensa_storage *storage; // if it is a buffer
  } arguments[8 + MAX_OPERANDS + MAX_CONSTANTS];
  const plan *with_constants; // whose constants are the last arguments, or NULL

  // The work is either so many items in a line, rounded up to whole groups,
  int64_t items;
  // or so many groups along each dimension, which get smaller if the device says so.
  int64_t groups[3];
  int64_t group_size[2];
} kernel_call;

// The value must stay where it is until the launch.
static inline void call_pass(kernel_call *call, const void *value, size_t size) {
  call->arguments[call->count].storage = NULL;
  call->arguments[call->count].value = value;
  call->arguments[call->count++].size = size;
}

static inline void call_pass_buffer(kernel_call *call, tensa_storage *storage) {
  call_pass(call, &storage->memory, sizeof(cl_mem));
  call->arguments[call->count - 1].storage = storage;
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
// Indices have 32 bits if they fit, unless `source` already asks for 64.
void call_pass_layout(kernel_call *call, kernel_source *source, const strided_loop *loop,
                      layout_argument *layout);

// Passes the plan's inputs and constants, as the last arguments.
void call_pass_inputs(kernel_call *call, const plan *source);

#endif
