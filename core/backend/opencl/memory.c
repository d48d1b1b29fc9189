// Buffers, and the backend table.
#include <inttypes.h>

#include "backend/opencl/opencl.h"
#include "backend/opencl/overlap.h"

// Queued kernels keep released buffers alive, unseen by the statistics. This much may be
// outstanding.
enum { MOST_UNSETTLED_BYTES = 64 << 20 };

static void settle(opencl_device *device) {
  device->unsettled_bytes = 0;
  clFinish(device->queue);
}

// This discards the contents, so it must come before any upload, and before any kernel.
static cl_int move_to_device(opencl_device *device, cl_mem buffer, int64_t bytes) {
  bool is_large = is_large_buffer(bytes);
  cl_int result =
      clEnqueueMigrateMemObjects(is_large ? device->side_queue : device->queue, 1, &buffer,
                                 CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
  return result == CL_SUCCESS && is_large ? join_side_queue(device) : result;
}

// Drivers allocate on first use. Forcing that here lets the caller free memory and retry: on a CPU
// by asking for host memory, and elsewhere by moving the buffer to the device.
static cl_int create_buffer(opencl_device *device, int64_t bytes, void **memory) {
  cl_mem_flags flags = CL_MEM_READ_WRITE | (device->has_lanes ? 0 : CL_MEM_ALLOC_HOST_PTR);
  cl_int result = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(device->context, flags, (size_t)bytes, NULL, &result);
  if (result == CL_SUCCESS && device->has_lanes) {
    result = move_to_device(device, buffer, bytes);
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

tensa_status opencl_driver_copy(const tensa_storage *target, const tensa_storage *source) {
  opencl_device *device = as_opencl(target->device);
  TENSA_TRY(opencl_prepare(device));
  cl_int result = clEnqueueCopyBuffer(device->queue, source->memory, target->memory, 0, 0,
                                      (size_t)source->bytes, 0, NULL, NULL);
  TENSA_TRY(opencl_check(device, result, "copy a buffer"));
  return synchronize(&device->base);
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
