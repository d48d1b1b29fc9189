// Buffers and transfers, and the backend table.
#include <inttypes.h>

#include "backend/opencl/device.h"

enum { LARGE_BUFFER = 1 << 20 };

static tensa_status allocate(tensa_device *base, int64_t bytes, void **memory) {
  opencl_device *device = as_opencl(base);
  TENSA_TRY(opencl_prepare(device));
  if (bytes > device->largest_buffer)
    return TENSA_FAIL(TENSA_NO_MEMORY,
                      "not enough memory on %s for %" PRId64
                      " bytes: its largest buffer is %" PRId64,
                      base->id, bytes, device->largest_buffer);
  cl_int result = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE, (size_t)bytes, NULL, &result);
  TENSA_TRY(opencl_check(device, result, "allocate a buffer"));
  // GPU drivers allocate on first use. Forcing that here lets the caller free memory and retry.
  if (device->is_gpu)
    result = clEnqueueMigrateMemObjects(device->queue, 1, &buffer,
                                        CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
  if (result != CL_SUCCESS) clReleaseMemObject(buffer);
  *memory = buffer;
  return opencl_check(device,
                      result == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : result,
                      "allocate a buffer");
}

static void deallocate(tensa_device *base, void *memory, int64_t bytes) {
  opencl_device *device = as_opencl(base);
  if (opencl_prepare(device) != TENSA_OK) return;
  // Queued kernels keep their buffers alive, unseen by the books.
  if (bytes >= LARGE_BUFFER) clFinish(device->queue);
  clReleaseMemObject(memory);
}

static tensa_status upload(tensa_storage *storage, int64_t at, int64_t length, const void *from) {
  opencl_device *device = as_opencl(storage->device);
  TENSA_TRY(opencl_prepare(device));
  cl_int result = clEnqueueWriteBuffer(device->queue, storage->memory, CL_TRUE, (size_t)at,
                                       (size_t)length, from, 0, NULL, NULL);
  return opencl_check(device, result, "receive data");
}

static tensa_status download(tensa_storage *storage, int64_t at, int64_t length, void *to) {
  opencl_device *device = as_opencl(storage->device);
  TENSA_TRY(opencl_prepare(device));
  cl_int result = clEnqueueReadBuffer(device->queue, storage->memory, CL_TRUE, (size_t)at,
                                      (size_t)length, to, 0, NULL, NULL);
  return opencl_check(device, result, "send data");
}

static tensa_status synchronize(tensa_device *base) {
  opencl_device *device = as_opencl(base);
  TENSA_TRY(opencl_prepare(device));
  return opencl_check(device, clFinish(device->queue), "finish its work");
}

const backend_table opencl_backend = {
    .allocate = allocate,
    .deallocate = deallocate,
    .upload = upload,
    .download = download,
    .synchronize = synchronize,
    .map = opencl_map,
    .reduce = opencl_reduce,
    .copy_indexed = opencl_copy_indexed,
    .scan = opencl_scan,
    .argsort = opencl_argsort,
    .find_true = opencl_find_true,
    .multiply_matrices = opencl_multiply_matrices,
    .resize = opencl_resize,
};
