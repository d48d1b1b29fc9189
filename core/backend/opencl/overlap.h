// Keeps order between a device's two queues. Large buffers are transferred on the second, so that
// a transfer waits only for the kernels that use its own buffer, and runs while others do.
#ifndef TENSA_BACKEND_OPENCL_OVERLAP_H
#define TENSA_BACKEND_OPENCL_OVERLAP_H

#include "backend/opencl/device.h"

// A smaller buffer is sooner copied than ordered between queues.
static inline bool is_large_buffer(int64_t capacity) { return capacity >= 1 << 20; }

// Notes that the main queue uses this storage until `done`. The caller holds the device's mutex.
void note_use(opencl_device *device, const tensa_storage *storage, cl_event done);

// An event after which the main queue leaves the storage alone, or NULL if it does already. The
// caller releases it.
cl_int find_last_use(opencl_device *device, const tensa_storage *storage, cl_event *out);

// Holds back the main queue's later commands until what is on the side queue now is done.
cl_int join_side_queue(opencl_device *device);

#endif
