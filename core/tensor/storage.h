// Reference-counted memory on one device, and the cache that keeps freed buffers for reuse.
#ifndef TENSA_TENSOR_STORAGE_H
#define TENSA_TENSOR_STORAGE_H

#include <pthread.h>
#include <stdatomic.h>

#include "tensa/tensor.h"

// How memory that belongs to someone else is given back.
typedef struct {
  void (*give_back)(void *owner);
  void *owner;
} storage_loan;

struct tensa_storage {
  atomic_long references;
  tensa_device *device;
  void *memory;     // an address on the CPU, a cl_mem on OpenCL
  int64_t bytes;    // as requested
  int64_t capacity; // as allocated; 0 if the elements follow this header, or are borrowed
  // Counts assignments, so that a trace can tell that an input has changed.
  _Atomic uint64_t writes;
  // NULL unless borrowed. A lender still sees its memory, so it is never free to be reused, and
  // other storage may cover the same addresses.
  const storage_loan *loan;
  bool holds_strings; // which are released with it
};

enum { CACHE_SLOTS = 128 };

// A device's allocator, statistics and cache. A backend sets only the two functions and the limit.
typedef struct {
  tensa_status (*allocate)(tensa_device *device, int64_t bytes, void **memory);
  void (*deallocate)(tensa_device *device, void *memory, int64_t bytes);
  atomic_llong live, peak;
  atomic_llong recent_peak; // since reclaim.c last looked
  int64_t cache_limit, cached;
  int cached_count;
  struct cached_buffer {
    void *memory;
    int64_t capacity;
    pthread_t last_user;
    bool is_idle;       // it was here at the last storage_drop_idle_buffers
  } cache[CACHE_SLOTS]; // oldest first
} device_memory;

typedef struct backend_table backend_table; // what computes on a device, in backend/backend.h

struct tensa_device {
  const backend_table *backend;
  bool is_host;
  char id[24];
  char name[160];
  tensa_device_facts facts;
  device_memory memory;
};

// How much a device with `total` bytes of memory may keep in its cache.
int64_t storage_cache_limit(int64_t total);

void storage_empty_cache(tensa_device *device);

// Drops the buffers that have stayed in the cache since the last call. Returns the bytes left.
int64_t storage_drop_idle_buffers(tensa_device *device);

tensa_status storage_create(tensa_device *device, int64_t bytes, tensa_storage **out);

// Wraps writable host memory, which is aligned to its elements and has nothing readable after it.
// It stays out of the statistics and the cache, and is given back on the last release, never on
// failure. Exported for tensa's own modules.
__attribute__((visibility("default"))) tensa_status
storage_borrow(void *memory, int64_t bytes, storage_loan loan, tensa_storage **out);

// Adds to the bytes that are counted as live.
void storage_account(tensa_device *device, int64_t change);

void storage_retain(tensa_storage *storage);
void storage_release(tensa_storage *storage);

#endif
