// Buffers, and the backend table.
#include <inttypes.h>

#include "backend/opencl/device.h"

// Queued kernels keep released buffers alive, unseen by the statistics. This much may be
// outstanding.
enum { MOST_UNSETTLED_BYTES = 64 << 20 };

static void settle(opencl_device *device) {
  device->unsettled_bytes = 0;
  clFinish(device->queue);
}

// Drivers allocate on first use. Forcing that here lets the caller free memory and retry: on a CPU
// by asking for host memory, and elsewhere by moving the buffer to the device.
static cl_int create_buffer(opencl_device *device, int64_t bytes, void **memory) {
  cl_mem_flags flags = CL_MEM_READ_WRITE | (device->has_lanes ? 0 : CL_MEM_ALLOC_HOST_PTR);
  cl_int result = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(device->context, flags, (size_t)bytes, NULL, &result);
  if (result == CL_SUCCESS && device->has_lanes) {
    result = clEnqueueMigrateMemObjects(device->queue, 1, &buffer,
                                        CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
    if (result != CL_SUCCESS) clReleaseMemObject(buffer);
  }
  *memory = buffer;
  return result == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : result;
}

static tensa_status allocate(tensa_device *base, int64_t bytes, void **memory) {
  opencl_device *device = as_opencl(base);
  TENSA_TRY(opencl_prepare(device));
  if (bytes > device->largest_buffer)
    return TENSA_FAIL(TENSA_NO_MEMORY,
                      "not enough memory on %s for %" PRId64
                      " bytes: its largest buffer is %" PRId64,
                      base->id, bytes, device->largest_buffer);
  cl_int result = create_buffer(device, bytes, memory);
  if (result != CL_SUCCESS && device->unsettled_bytes > 0) {
    settle(device);
    result = create_buffer(device, bytes, memory);
  }
  return opencl_check(device, result, "allocate a buffer");
}

static void deallocate(tensa_device *base, void *memory, int64_t bytes) {
  opencl_device *device = as_opencl(base);
  if (opencl_prepare(device) != TENSA_OK) return;
  if (atomic_fetch_add(&device->unsettled_bytes, bytes) + bytes > MOST_UNSETTLED_BYTES)
    settle(device);
  clReleaseMemObject(memory);
}

static tensa_status synchronize(tensa_device *base) {
  opencl_device *device = as_opencl(base);
  TENSA_TRY(opencl_prepare(device));
  return opencl_check(device, clFinish(device->queue), "finish its work");
}

static const backend_table opencl_backend = {
    .upload = opencl_upload,
    .download = opencl_download,
    .synchronize = synchronize,
    .map = opencl_map,
    .reduce = opencl_reduce,
    .copy_indexed = opencl_copy_indexed,
    .scan = opencl_scan,
    .scan_products = opencl_scan_products,
    .search = opencl_search,
    .add_at = opencl_add_at,
    .argsort = opencl_argsort,
    .find_true = opencl_find_true,
    .multiply_matrices = opencl_multiply_matrices,
    .resize = opencl_resize,
};

void opencl_set_backend(opencl_device *device) {
  device->base.backend = &opencl_backend;
  device->base.memory.allocate = allocate;
  device->base.memory.deallocate = deallocate;
}
