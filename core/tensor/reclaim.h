// Gives the host's memory back to the system once a program has stopped using it.
#ifndef TENSA_TENSOR_RECLAIM_H
#define TENSA_TENSOR_RECLAIM_H

#include "tensor/storage.h"

// Less than this is not worth a thread.
enum { SURPLUS_BYTES = 32 << 20 };

static inline bool has_surplus(const device_memory *pool) {
  return pool->recent_peak - pool->live >= SURPLUS_BYTES;
}

// Does nothing if it is already under way.
void start_reclaiming(tensa_device *host);

#endif
