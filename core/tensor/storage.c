#include "tensor/storage.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "tensa/worker.h"
#include "tensor/reclaim.h"
#include "tensor/strings.h"

enum {
  // Below this, malloc recycles memory well, and one call serves header and elements.
  INLINE_LIMIT = 32 << 10,
  HEADER_BYTES = 64,
  CAPACITY_STEP = 256,
};
_Static_assert(sizeof(tensa_storage) <= HEADER_BYTES, "inline elements overlap the header");

static const int64_t CACHE_CEILING = INT64_C(1) << 30;
static const int64_t LARGEST_REQUEST = INT64_C(1) << 60;

// AddressSanitizer cannot tell where a reused or mapped buffer's elements end, or when they do.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GUARD_BYTES = 64 };
static void set_usable(const tensa_device *device, char *memory, int64_t bytes, int64_t capacity) {
  if (!device->is_host) return;
  ASAN_POISON_MEMORY_REGION(memory + bytes, (size_t)(capacity - bytes));
  ASAN_UNPOISON_MEMORY_REGION(memory, (size_t)bytes);
}
#else
enum { GUARD_BYTES = 0 };
#define set_usable(device, memory, bytes, capacity) ((void)0)
#endif

static atomic_llong live_everywhere;
static pthread_mutex_t cache_mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock_caches(void) { pthread_mutex_lock(&cache_mutex); }
static void unlock_caches(void) { pthread_mutex_unlock(&cache_mutex); }

// A child must not inherit a lock that another thread held.
__attribute__((constructor)) static void guard_against_fork(void) {
  pthread_atfork(lock_caches, unlock_caches, unlock_caches);
}

int64_t storage_cache_limit(int64_t total) { return smaller(total / 8, CACHE_CEILING); }

static struct cached_buffer remove_cached(device_memory *pool, int slot) {
  struct cached_buffer buffer = pool->cache[slot];
  pool->cached -= buffer.capacity;
  pool->cached_count--;
  memmove(&pool->cache[slot], &pool->cache[slot + 1],
          (size_t)(pool->cached_count - slot) * sizeof buffer);
  return buffer;
}

static void deallocate(tensa_device *device, void *memory, int64_t capacity) {
  set_usable(device, memory, capacity, capacity);
  device->memory.deallocate(device, memory, capacity);
}

static void trim_cache(tensa_device *device, int64_t bytes, int slots) {
  device_memory *pool = &device->memory;
  while (pool->cached > larger(bytes, 0) || pool->cached_count > slots) {
    struct cached_buffer oldest = remove_cached(pool, 0);
    deallocate(device, oldest.memory, oldest.capacity);
  }
}

void storage_empty_cache(tensa_device *device) {
  lock_caches();
  trim_cache(device, 0, 0);
  unlock_caches();
}

int64_t storage_drop_idle_buffers(tensa_device *device) {
  device_memory *pool = &device->memory;
  lock_caches();
  int recent = 0;
  for (int slot = 0; slot < pool->cached_count; slot++) {
    recent += !pool->cache[slot].is_idle;
    pool->cache[slot].is_idle = true;
  }
  trim_cache(device, pool->cached, recent);
  int64_t left = pool->cached;
  unlock_caches();
  return left;
}

// The closest fit that wastes at most a quarter. Among equals, the newest of this thread's own is
// likeliest to be warm.
static int find_cached(const device_memory *pool, int64_t capacity) {
  int best = -1;
  int64_t least_cost = INT64_MAX;
  for (int slot = 0; slot < pool->cached_count; slot++) {
    int64_t waste = pool->cache[slot].capacity - capacity;
    if (waste < 0 || waste > capacity / 4) continue;
    int64_t cost = waste + !pthread_equal(pool->cache[slot].last_user, pthread_self());
    if (cost > least_cost) continue;
    best = slot;
    least_cost = cost;
  }
  return best;
}

static bool reuse_buffer(tensa_storage *storage) {
  device_memory *pool = &storage->device->memory;
  lock_caches();
  int slot = find_cached(pool, storage->capacity);
  if (slot >= 0) {
    struct cached_buffer buffer = remove_cached(pool, slot);
    storage->memory = buffer.memory;
    storage->capacity = buffer.capacity;
  } else {
    // Buffers of the wrong sizes may add half to the program's own peak, and no more.
    int64_t live = pool->live + storage->capacity;
    int64_t peak = larger(pool->peak, live);
    trim_cache(storage->device, peak + peak / 2 - live, CACHE_SLOTS);
  }
  unlock_caches();
  return slot >= 0;
}

static tensa_status acquire_buffer(tensa_storage *storage) {
  tensa_device *device = storage->device;
  const tensa_thread_hooks *hooks = tensa_hooks();
  if (hooks->may_allocate && !hooks->may_allocate(storage->capacity))
    return TENSA_FAIL(TENSA_NO_MEMORY, "the worker was stopped");
  if (reuse_buffer(storage)) return TENSA_OK;
  tensa_status status = device->memory.allocate(device, storage->capacity, &storage->memory);
  if (status != TENSA_NO_MEMORY) return status;
  storage_empty_cache(device);
  return device->memory.allocate(device, storage->capacity, &storage->memory);
}

static void retire_buffer(const tensa_storage *storage) {
  tensa_device *device = storage->device;
  device_memory *pool = &device->memory;
  if (storage->capacity > pool->cache_limit) {
    deallocate(device, storage->memory, storage->capacity);
    return;
  }
  set_usable(device, storage->memory, 0, storage->capacity);
  lock_caches();
  trim_cache(device, pool->cache_limit - storage->capacity, CACHE_SLOTS - 1);
  pool->cache[pool->cached_count++] =
      (struct cached_buffer){storage->memory, storage->capacity, pthread_self(), false};
  pool->cached += storage->capacity;
  unlock_caches();
}

static void raise_peak(atomic_llong *peak, long long live) {
  long long seen = *peak;
  while (live > seen && !atomic_compare_exchange_weak(peak, &seen, live)) continue;
}

void storage_account(tensa_device *device, int64_t change) {
  device_memory *pool = &device->memory;
  atomic_fetch_add(&live_everywhere, change);
  long long live = atomic_fetch_add(&pool->live, change) + change;
  if (change < 0) {
    if (device->is_host && has_surplus(pool)) start_reclaiming(device);
    return;
  }
  raise_peak(&pool->peak, live);
  raise_peak(&pool->recent_peak, live);
}

tensa_status storage_create(tensa_device *device, int64_t bytes, tensa_storage **out) {
  if (bytes > LARGEST_REQUEST)
    return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory on %s for %" PRId64 " bytes", device->id,
                      bytes);
  bool is_inline = bytes == 0 || (device->is_host && bytes < INLINE_LIMIT);
  tensa_storage *storage = malloc(HEADER_BYTES + (is_inline ? (size_t)bytes : 0));
  if (!storage) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
  *storage = (tensa_storage){.references = 1, .device = device, .bytes = bytes};
  if (is_inline) {
    storage->memory = (char *)storage + HEADER_BYTES;
  } else {
    storage->capacity = round_up_to(bytes + GUARD_BYTES, CAPACITY_STEP);
    tensa_status status = acquire_buffer(storage);
    if (status != TENSA_OK) {
      free(storage);
      return status;
    }
    set_usable(device, storage->memory, bytes, storage->capacity);
  }
  storage_account(device, bytes);
  *out = storage;
  return TENSA_OK;
}

tensa_status storage_borrow(void *memory, int64_t bytes, storage_loan loan, tensa_storage **out) {
  struct borrowed {
    tensa_storage storage;
    storage_loan loan;
  } *borrowed = malloc(sizeof *borrowed);
  if (!borrowed) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
  borrowed->loan = loan;
  borrowed->storage = (tensa_storage){.references = 1,
                                      .device = tensa_cpu(),
                                      .memory = bytes > 0 ? memory : borrowed, // never NULL
                                      .bytes = bytes,
                                      .loan = &borrowed->loan};
  *out = &borrowed->storage;
  return TENSA_OK;
}

void storage_retain(tensa_storage *storage) { atomic_fetch_add(&storage->references, 1); }

void storage_release(tensa_storage *storage) {
  if (atomic_fetch_sub(&storage->references, 1) > 1) return;
  if (storage->holds_strings)
    strings_release(storage->memory, storage->bytes / (int64_t)sizeof(tensa_string));
  if (storage->loan)
    storage->loan->give_back(storage->loan->owner);
  else
    storage_account(storage->device, -storage->bytes);
  if (storage->capacity > 0) retire_buffer(storage);
  free(storage);
}

tensa_memory_usage tensa_memory(tensa_device *device) {
  lock_caches();
  tensa_memory_usage usage = {device->memory.live, device->memory.peak, device->memory.cached};
  unlock_caches();
  return usage;
}

int64_t tensa_live_bytes(void) { return live_everywhere; }
