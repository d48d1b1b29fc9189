// Copies between the host and a device.
//
// A device with memory of its own copies fastest from pinned memory, so its data passes in chunks
// through a ring of pinned slots, and the host fills or empties one while the device is busy with
// another. An upload that fits the ring waits for nothing.
#include <string.h>

#include "backend/opencl/device.h"
#include "base/integers.h"

enum { CHUNK_BYTES = 2 << 20 };

static cl_int pin(opencl_device *device, staging_slot *slot) {
  cl_int result = CL_SUCCESS;
  slot->buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                CHUNK_BYTES, NULL, &result);
  if (result != CL_SUCCESS) return result;
  slot->memory =
      clEnqueueMapBuffer(device->queue, slot->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                         CHUNK_BYTES, 0, NULL, NULL, &result);
  if (result != CL_SUCCESS) clReleaseMemObject(slot->buffer);
  return result;
}

static staging_slot *slot_at(opencl_device *device, int64_t turn) {
  return &device->staging[turn % STAGING_SLOTS];
}

// Returns once the device has finished with the slot.
static cl_int claim(opencl_device *device, staging_slot *slot) {
  return slot->memory ? opencl_await(&slot->copy) : pin(device, slot);
}

static size_t chunk_length(int64_t length, int64_t chunk) {
  return (size_t)smaller(length - chunk * CHUNK_BYTES, CHUNK_BYTES);
}

static cl_int upload_staged(opencl_device *device, cl_mem buffer, int64_t at, int64_t length,
                            const char *from) {
  cl_int result = CL_SUCCESS;
  for (int64_t chunk = 0; chunk * CHUNK_BYTES < length && result == CL_SUCCESS; chunk++) {
    staging_slot *slot = slot_at(device, device->staged_chunks++);
    result = claim(device, slot);
    if (result != CL_SUCCESS) break;
    memcpy(slot->memory, from + chunk * CHUNK_BYTES, chunk_length(length, chunk));
    result =
        clEnqueueWriteBuffer(device->queue, buffer, CL_FALSE, (size_t)(at + chunk * CHUNK_BYTES),
                             chunk_length(length, chunk), slot->memory, 0, NULL, &slot->copy);
    if (result == CL_SUCCESS) result = clFlush(device->queue);
  }
  return result;
}

// The device writes only into the slots, so a failure leaves nothing that could still touch `to`.
static cl_int download_staged(opencl_device *device, cl_mem buffer, int64_t at, int64_t length,
                              char *to) {
  int64_t chunks = divide_up(length, CHUNK_BYTES), asked = 0;
  for (int64_t chunk = 0; chunk < chunks; chunk++) {
    cl_int result = CL_SUCCESS;
    for (; asked < smaller(chunks, chunk + STAGING_SLOTS) && result == CL_SUCCESS; asked++) {
      staging_slot *slot = slot_at(device, asked);
      result = claim(device, slot);
      if (result != CL_SUCCESS) break;
      result =
          clEnqueueReadBuffer(device->queue, buffer, CL_FALSE, (size_t)(at + asked * CHUNK_BYTES),
                              chunk_length(length, asked), slot->memory, 0, NULL, &slot->copy);
    }
    if (result == CL_SUCCESS) result = clFlush(device->queue);
    if (result == CL_SUCCESS) result = opencl_await(&slot_at(device, chunk)->copy);
    if (result != CL_SUCCESS) return result;
    memcpy(to + chunk * CHUNK_BYTES, slot_at(device, chunk)->memory, chunk_length(length, chunk));
  }
  return CL_SUCCESS;
}

tensa_status opencl_upload(tensa_storage *storage, int64_t at, int64_t length, const void *from) {
  opencl_device *device = as_opencl(storage->device);
  TENSA_TRY(opencl_prepare(device));
  pthread_mutex_lock(&device->staging_mutex);
  cl_int result = device->shares_host_memory
                      ? clEnqueueWriteBuffer(device->queue, storage->memory, CL_TRUE, (size_t)at,
                                             (size_t)length, from, 0, NULL, NULL)
                      : upload_staged(device, storage->memory, at, length, from);
  pthread_mutex_unlock(&device->staging_mutex);
  return opencl_check(device, result, "receive data");
}

tensa_status opencl_download(tensa_storage *storage, int64_t at, int64_t length, void *to) {
  opencl_device *device = as_opencl(storage->device);
  TENSA_TRY(opencl_prepare(device));
  pthread_mutex_lock(&device->staging_mutex);
  cl_int result = device->shares_host_memory
                      ? clEnqueueReadBuffer(device->queue, storage->memory, CL_TRUE, (size_t)at,
                                            (size_t)length, to, 0, NULL, NULL)
                      : download_staged(device, storage->memory, at, length, to);
  pthread_mutex_unlock(&device->staging_mutex);
  return opencl_check(device, result, "send data");
}
