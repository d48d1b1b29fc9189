// An OpenCL device, and its entries in the backend table.
#ifndef TENSA_BACKEND_OPENCL_DEVICE_H
#define TENSA_BACKEND_OPENCL_DEVICE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>

#include "backend/backend.h"

enum { PROGRAM_BUCKETS = 256 };

typedef struct {
  tensa_device base;
  cl_platform_id platform;
  cl_device_id id;
  bool is_gpu;
  bool has_float64, has_subnormals, has_exact_division; // the last two are about float32
  int64_t largest_buffer;
  size_t argument_bytes; // the most that one kernel may take

  pthread_mutex_t mutex;  // guards the rest, and the arguments of every kernel
  cl_context context;     // made on first use
  cl_command_queue queue; // in order, so a freed buffer can be reused at once
  unsigned launches;
  struct cached_program *programs[PROGRAM_BUCKETS];
} opencl_device;

static inline opencl_device *as_opencl(tensa_device *device) { return (opencl_device *)device; }

// Turns an OpenCL result into a status that names the failed `action`.
tensa_status opencl_check(const opencl_device *device, cl_int result, const char *action);

// Fails in a forked child, where drivers hang. Otherwise makes sure that there is a queue.
tensa_status opencl_prepare(opencl_device *device);

extern const backend_table opencl_backend;

tensa_status opencl_map(tensa_device *device, const plan *map);
tensa_status opencl_reduce(tensa_device *device, plan *reduction, tensa_op combine);
tensa_status opencl_copy_indexed(tensa_device *device, const strided_loop *loop,
                                 copy_direction direction);
tensa_status opencl_scan(const tensa_tensor *values);
tensa_status opencl_argsort(const tensa_tensor *keys, const tensa_tensor *positions);
tensa_status opencl_find_true(const tensa_tensor *mask, const tensa_tensor *positions);
tensa_status opencl_multiply_matrices(tensa_device *device, const matrix_product *product,
                                      bool *done);
tensa_status opencl_resize(const resize_pass *pass);

#endif
