// An idle program makes no call that could do this work, so a thread does. It starts when much has
// been freed, and ends when there is nothing more to give back.
#include "tensor/reclaim.h"

#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include "base/background.h"
#include "base/integers.h"

// A loop that takes less than this keeps its buffers.
enum { TICK_SECONDS = 1 };

static atomic_bool is_running;

static void forget_thread(void) { is_running = false; }

__attribute__((constructor)) static void guard_against_fork(void) {
  pthread_atfork(NULL, NULL, forget_thread);
}

// Small tensors come from malloc, which keeps what they free until it is asked to trim.
static void reclaim_until_done(tensa_device *host) {
  device_memory *pool = &host->memory;
  int64_t resident = 0, cached = 0; // the first is the peak since the last trim
  do {
    sleep(TICK_SECONDS);
    cached = storage_drop_idle_buffers(host);
    int64_t needed = atomic_exchange(&pool->recent_peak, pool->live);
    bool has_shrunk = resident - needed >= SURPLUS_BYTES;
    if (has_shrunk) malloc_trim(0);
    resident = has_shrunk ? needed : larger(resident, needed);
  } while (cached > 0 || resident - pool->live >= SURPLUS_BYTES);
}

// Memory that is freed just as the thread ends would otherwise start no other.
static void *reclaim(void *argument) {
  tensa_device *host = argument;
  do {
    reclaim_until_done(host);
    is_running = false;
  } while (has_surplus(&host->memory) && !atomic_exchange(&is_running, true));
  return NULL;
}

void start_reclaiming(tensa_device *host) {
  if (is_running || atomic_exchange(&is_running, true)) return;
  if (start_in_background(reclaim, host)) return;
  host->memory.recent_peak = host->memory.live; // so as to try again after the next burst
  is_running = false;
}

void tensa_release_memory(tensa_device *device) {
  storage_empty_cache(device);
  malloc_trim(0);
}
