#include "backend/opencl/overlap.h"

void note_use(opencl_device *device, const tensa_storage *storage, cl_event done) {
  if (!is_large_buffer(storage->capacity)) return;
  buffer_use *oldest = &device->uses[device->use_count++ % RECENT_USES];
  if (oldest->done) clReleaseEvent(oldest->done);
  clRetainEvent(done);
  *oldest = (buffer_use){storage->memory, done};
}

cl_int find_last_use(opencl_device *device, const tensa_storage *storage, cl_event *out) {
  pthread_mutex_lock(&device->mutex);
  // The queue is in order, so the oldest use on record stands for all that were forgotten.
  *out = device->uses[device->use_count % RECENT_USES].done;
  for (uint64_t turn = device->use_count; turn < device->use_count + RECENT_USES; turn++)
    if (device->uses[turn % RECENT_USES].buffer == storage->memory)
      *out = device->uses[turn % RECENT_USES].done;
  // Another queue may wait only for a command that has been told to start.
  cl_int result = *out ? clFlush(device->queue) : CL_SUCCESS;
  if (result != CL_SUCCESS) *out = NULL;
  if (*out) clRetainEvent(*out);
  pthread_mutex_unlock(&device->mutex);
  return result;
}

cl_int join_side_queue(opencl_device *device) {
  cl_event done = NULL;
  cl_int result = clEnqueueMarkerWithWaitList(device->side_queue, 0, NULL, &done);
  if (result == CL_SUCCESS) result = clFlush(device->side_queue);
  if (result == CL_SUCCESS) result = clEnqueueBarrierWithWaitList(device->queue, 1, &done, NULL);
  if (done) clReleaseEvent(done);
  // Or else a buffer could be reused while it is still being written.
  if (result != CL_SUCCESS) clFinish(device->side_queue);
  return result;
}
