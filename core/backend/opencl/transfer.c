// Copies between the host and a device.
//
// A device with memory of its own copies fastest from pinned memory, so its data passes in chunks
// through a ring of pinned slots, and the host fills or empties one while the device is busy with
// another. An upload that fits the ring waits for nothing.
#include <string.h>

#include "backend/opencl/overlap.h"
#include "base/integers.h"

enum { CHUNK_BYTES = 2 << 20 };

// Some bytes of a buffer, and the queue and the ring that they take.
typedef struct {
  opencl_device *device;
  cl_command_queue queue;
  staging_ring *ring;
  cl_mem buffer;
  int64_t at, length;
} transfer;

static transfer transfer_of(const tensa_storage *storage, int64_t at, int64_t length) {
  opencl_device *device = as_opencl(storage->device);
  if (is_large_buffer(storage->capacity))
    return (transfer){device, device->side_queue, &device->side_ring, storage->memory, at, length};
  return (transfer){device, device->queue, &device->ring, storage->memory, at, length};
}

static cl_int pin(const transfer *job, staging_slot *slot) {
  cl_int result = CL_SUCCESS;
  slot->buffer = clCreateBuffer(job->device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                CHUNK_BYTES, NULL, &result);
  if (result != CL_SUCCESS) return result;
  slot->memory = clEnqueueMapBuffer(job->queue, slot->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                    0, CHUNK_BYTES, 0, NULL, NULL, &result);
  if (result != CL_SUCCESS) clReleaseMemObject(slot->buffer);
  return result;
}

static staging_slot *slot_at(const transfer *job, int64_t turn) {
  return &job->ring->slots[turn % STAGING_SLOTS];
}

// Returns once the device has finished with the slot.
static cl_int claim(const transfer *job, staging_slot *slot) {
  return slot->memory ? opencl_await(&slot->copy) : pin(job, slot);
}

static size_t chunk_start(const transfer *job, int64_t chunk) {
  return (size_t)(job->at + chunk * CHUNK_BYTES);
}

static size_t chunk_length(const transfer *job, int64_t chunk) {
  return (size_t)smaller(job->length - chunk * CHUNK_BYTES, CHUNK_BYTES);
}

static cl_int upload_staged(const transfer *job, const char *from) {
  cl_int result = CL_SUCCESS;
  for (int64_t chunk = 0; chunk * CHUNK_BYTES < job->length && result == CL_SUCCESS; chunk++) {
    staging_slot *slot = slot_at(job, job->ring->uploaded_chunks++);
    result = claim(job, slot);
    if (result != CL_SUCCESS) break;
    memcpy(slot->memory, from + chunk * CHUNK_BYTES, chunk_length(job, chunk));
    result = clEnqueueWriteBuffer(job->queue, job->buffer, CL_FALSE, chunk_start(job, chunk),
                                  chunk_length(job, chunk), slot->memory, 0, NULL, &slot->copy);
    if (result == CL_SUCCESS) result = clFlush(job->queue);
  }
  return result;
}

// The device writes only into the slots, so a failure leaves nothing that could still touch `to`.
static cl_int download_staged(const transfer *job, char *to) {
  int64_t chunks = divide_up(job->length, CHUNK_BYTES), asked = 0;
  for (int64_t chunk = 0; chunk < chunks; chunk++) {
    cl_int result = CL_SUCCESS;
    for (; asked < smaller(chunks, chunk + STAGING_SLOTS) && result == CL_SUCCESS; asked++) {
      staging_slot *slot = slot_at(job, asked);
      result = claim(job, slot);
      if (result != CL_SUCCESS) break;
      result = clEnqueueReadBuffer(job->queue, job->buffer, CL_FALSE, chunk_start(job, asked),
                                   chunk_length(job, asked), slot->memory, 0, NULL, &slot->copy);
    }
    if (result == CL_SUCCESS) result = clFlush(job->queue);
    if (result == CL_SUCCESS) result = opencl_await(&slot_at(job, chunk)->copy);
    if (result != CL_SUCCESS) return result;
    memcpy(to + chunk * CHUNK_BYTES, slot_at(job, chunk)->memory, chunk_length(job, chunk));
  }
  return CL_SUCCESS;
}

static cl_int upload(const transfer *job, const void *from) {
  if (job->device->shares_host_memory)
    return clEnqueueWriteBuffer(job->queue, job->buffer, CL_TRUE, (size_t)job->at,
                                (size_t)job->length, from, 0, NULL, NULL);
  pthread_mutex_lock(&job->ring->mutex);
  cl_int result = upload_staged(job, from);
  pthread_mutex_unlock(&job->ring->mutex);
  return result;
}

static cl_int download(const transfer *job, void *to) {
  if (job->device->shares_host_memory)
    return clEnqueueReadBuffer(job->queue, job->buffer, CL_TRUE, (size_t)job->at,
                               (size_t)job->length, to, 0, NULL, NULL);
  pthread_mutex_lock(&job->ring->mutex);
  cl_int result = download_staged(job, to);
  pthread_mutex_unlock(&job->ring->mutex);
  return result;
}

static cl_int upload_on_the_side(const tensa_storage *storage, const transfer *job,
                                 const void *from) {
  cl_event use = NULL;
  cl_int result = find_last_use(job->device, storage, &use);
  if (use) {
    result = clEnqueueBarrierWithWaitList(job->queue, 1, &use, NULL);
    clReleaseEvent(use);
  }
  if (result == CL_SUCCESS) result = upload(job, from);
  cl_int joined = join_side_queue(job->device);
  return result == CL_SUCCESS ? joined : result;
}

// The host waits for the kernels, not the side queue, which other threads may want meanwhile.
static cl_int download_on_the_side(const tensa_storage *storage, const transfer *job, void *to) {
  cl_event use = NULL;
  cl_int result = find_last_use(job->device, storage, &use);
  if (result == CL_SUCCESS) result = opencl_await(&use);
  return result == CL_SUCCESS ? download(job, to) : result;
}

tensa_status opencl_upload(tensa_storage *storage, int64_t at, int64_t length, const void *from) {
  TENSA_TRY(opencl_prepare(as_opencl(storage->device)));
  transfer job = transfer_of(storage, at, length);
  cl_int result = is_large_buffer(storage->capacity) ? upload_on_the_side(storage, &job, from)
                                                     : upload(&job, from);
  return opencl_check(job.device, result, "receive data");
}

tensa_status opencl_download(tensa_storage *storage, int64_t at, int64_t length, void *to) {
  TENSA_TRY(opencl_prepare(as_opencl(storage->device)));
  transfer job = transfer_of(storage, at, length);
  cl_int result = is_large_buffer(storage->capacity) ? download_on_the_side(storage, &job, to)
                                                     : download(&job, to);
  return opencl_check(job.device, result, "send data");
}
