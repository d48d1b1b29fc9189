// An OpenCL device, and its entries in the backend table.
#ifndef TENSA_BACKEND_OPENCL_DEVICE_H
#define TENSA_BACKEND_OPENCL_DEVICE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>

#include "backend/backend.h"

enum { PROGRAM_BUCKETS = 256, STAGING_SLOTS = 4, RECENT_USES = 64 };

// Pinned host memory, which a device with memory of its own can copy at full speed.
typedef struct {
  cl_mem buffer;
  void *memory;
  cl_event copy; // the last one to or from it, or NULL
} staging_slot;

typedef struct {
  pthread_mutex_t mutex;
  staging_slot slots[STAGING_SLOTS];
  int64_t uploaded_chunks;
} staging_ring;

typedef struct {
  cl_mem buffer;
  cl_event done;
} buffer_use;

typedef struct {
  tensa_device base;
  cl_platform_id platform;
  cl_device_id id;
  bool is_gpu;
  bool has_lanes; // a group's items run side by side, as on a GPU, and not one after another
  bool shares_host_memory;
  bool has_float64, has_subnormals, has_exact_division; // the last two are about float32
  int64_t largest_buffer, cache_bytes, local_bytes;
  int64_t argument_bytes;   // the most that one kernel may take
  int64_t largest_group[2]; // along each of the first two dimensions

  atomic_llong unsettled_bytes; // released, but perhaps still held by queued kernels

  pthread_mutex_t mutex;       // guards the rest, and the arguments of every kernel
  cl_context context;          // made on first use
  cl_command_queue queue;      // in order, so a freed buffer can be reused at once
  cl_command_queue side_queue; // for transfers of large buffers: see overlap.h
  cl_event milestone;          // a recent launch
  uint64_t launches, use_count;
  buffer_use uses[RECENT_USES]; // of large buffers, in a ring
  struct cached_program *programs[PROGRAM_BUCKETS];

  staging_ring ring, side_ring; // one for each queue
} opencl_device;

static inline opencl_device *as_opencl(tensa_device *device) { return (opencl_device *)device; }

// Turns an OpenCL result into a status that names the failed `action`.
tensa_status opencl_check(const opencl_device *device, cl_int result, const char *action);

// Makes sure that there are queues. Fails for a defect, and in a forked child, where drivers hang.
tensa_status opencl_prepare(opencl_device *device);

// Waits for the event, if there is one, then releases it and leaves NULL.
cl_int opencl_await(cl_event *event);

void opencl_set_backend(opencl_device *device);

tensa_status opencl_upload(tensa_storage *storage, int64_t at, int64_t length, const void *from);
tensa_status opencl_download(tensa_storage *storage, int64_t at, int64_t length, void *to);
tensa_status opencl_map(tensa_device *device, const plan *map);
tensa_status opencl_reduce(tensa_device *device, plan *reduction, tensa_op combine);
tensa_status opencl_copy_indexed(tensa_device *device, const strided_loop *loop,
                                 copy_direction direction);
tensa_status opencl_scan(const tensa_tensor *values);
tensa_status opencl_scan_products(const tensa_tensor *values);
tensa_status opencl_search(const tensa_tensor *sorted, const tensa_tensor *values, bool right,
                           int64_t origin, const tensa_tensor *positions);
tensa_status opencl_add_at(const tensa_tensor *bins, const tensa_tensor *weights,
                           const tensa_tensor *totals);
tensa_status opencl_argsort(const tensa_tensor *keys, const tensa_tensor *positions);
tensa_status opencl_find_true(const tensa_tensor *mask, const tensa_tensor *positions);
tensa_status opencl_multiply_matrices(tensa_device *device, const matrix_product *product,
                                      bool *done);
tensa_status opencl_resize(const resize_pass *pass);

#endif
