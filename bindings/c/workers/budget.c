#include "workers/budget.h"

#include "tensa/device.h"
#include "tensa/worker.h"
#include "workers/clock.h"

enum { BYTES_PER_THREAD = 256 << 20, SHARE_OF_MEMORY = 8 };
static const double TICK_SECONDS = 0.05;
// A worker that is stuck for good must not hold up the others for good.
static const double PATIENCE_SECONDS = 60;

static pthread_mutex_t mutex;
static pthread_cond_t released;
static int64_t claimed;
static double last_release;

static void reset(void) {
  pthread_mutex_init(&mutex, NULL);
  init_condition(&released);
  claimed = 0;
}

// A forked child has none of the workers that hold claims.
__attribute__((constructor)) static void start(void) {
  reset();
  pthread_atfork(NULL, NULL, reset);
}

static int64_t budget(void) {
  int64_t by_memory = tensa_memory_quota() / SHARE_OF_MEMORY;
  int64_t by_threads = (int64_t)BYTES_PER_THREAD * tensa_thread_count();
  return by_memory < by_threads ? by_memory : by_threads;
}

bool budget_claim(int64_t bytes, const atomic_bool *is_stopped) {
  int64_t limit = budget();
  double asked = seconds_now();
  pthread_mutex_lock(&mutex);
  while (claimed > 0 && claimed + bytes > limit && !*is_stopped) {
    double now = seconds_now();
    if (now - asked > PATIENCE_SECONDS && now - last_release > PATIENCE_SECONDS) break;
    wait_until(&released, &mutex, now + TICK_SECONDS);
  }
  bool is_granted = !*is_stopped;
  if (is_granted) claimed += bytes;
  pthread_mutex_unlock(&mutex);
  return is_granted;
}

void budget_release(int64_t bytes) {
  if (bytes == 0) return;
  pthread_mutex_lock(&mutex);
  claimed -= bytes;
  last_release = seconds_now();
  pthread_cond_broadcast(&released);
  pthread_mutex_unlock(&mutex);
}
