// One thread pool for the process, started on first use.
#include <inttypes.h>
#include <pthread.h>
#include <pthreadpool.h>
#include <stdlib.h>

#include "backend/cpu/cpu.h"
#include "base/integers.h"
#include "base/quota.h"
#include "tensa/worker.h"

enum {
  // Waking the pool takes about as long as moving this much.
  PARALLEL_BYTES = 2 << 20,
  // Enough to hide the start of a task, and few enough to share the work evenly.
  TASK_BYTES = 256 << 10,
  TASKS_PER_THREAD = 16,
};

static atomic_int chosen_count; // 0 until it is set or first needed
static atomic_flag pool_busy = ATOMIC_FLAG_INIT;
static pthreadpool_t pool; // belongs to whoever set pool_busy
static atomic_int busy_workers;
static _Thread_local bool is_busy_worker;

// The workers do not exist in a forked child, so it abandons their pool and starts its own.
static void abandon_pool(void) {
  pool = NULL;
  busy_workers = is_busy_worker;
  atomic_flag_clear(&pool_busy);
}

__attribute__((constructor)) static void guard_against_fork(void) {
  pthread_atfork(NULL, NULL, abandon_pool);
}

// The module refuses to load with a TENSA_THREADS that is not a count.
int tensa_thread_count(void) {
  if (chosen_count == 0) {
    const char *text = getenv("TENSA_THREADS");
    int64_t wanted = text ? strtoll(text, NULL, 10) : 0;
    chosen_count = (int)smaller(wanted > 0 ? wanted : core_quota(), TENSA_MAX_THREADS);
  }
  return chosen_count;
}

void tensa_set_worker_busy(bool is_busy) {
  busy_workers += is_busy - is_busy_worker;
  is_busy_worker = is_busy;
}

tensa_status tensa_set_thread_count(int64_t count) {
  if (count < 1 || count > TENSA_MAX_THREADS)
    return TENSA_REJECT("the count must be from 1 to %d, not %" PRId64, TENSA_MAX_THREADS, count);
  chosen_count = (int)count;
  return TENSA_OK;
}

static void *pass_gate(void *gate) {
  pthread_mutex_lock(gate);
  pthread_mutex_unlock(gate);
  return NULL;
}

// pthreadpool waits for ever for a thread that failed to start, so the system is asked first.
static bool can_start_threads(size_t count) {
  static pthread_t threads[TENSA_MAX_THREADS]; // belongs to whoever set pool_busy
  pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  size_t started = 0;
  pthread_mutex_lock(&gate);
  while (started < count && pthread_create(&threads[started], NULL, pass_gate, &gate) == 0)
    started++;
  pthread_mutex_unlock(&gate);
  for (size_t i = 0; i < started; i++) pthread_join(threads[i], NULL);
  return started == count;
}

typedef struct {
  tensa_task *task;
  void *context;
} pool_job;

static void run_pool_task(void *argument, size_t index) {
  const pool_job *job = argument;
  job->task(job->context, (int64_t)index);
}

void tensa_parallel_for(int64_t count, tensa_task *task, void *context) {
  size_t threads = (size_t)tensa_thread_count();
  bool are_cores_taken = is_busy_worker && 2 * (size_t)busy_workers > threads;
  // A busy pool means that the cores are too, or that this is one of its own tasks.
  if (count < 2 || threads < 2 || are_cores_taken || atomic_flag_test_and_set(&pool_busy)) {
    for (int64_t index = 0; index < count; index++) task(context, index);
    return;
  }
  if (pthreadpool_get_threads_count(pool) != threads) {
    pthreadpool_destroy(pool);
    // With no pool, the caller does all the tasks.
    pool = can_start_threads(threads - 1) ? pthreadpool_create(threads) : NULL;
  }
  pool_job job = {task, context};
  pthreadpool_parallelize_1d(pool, run_pool_task, &job, (size_t)count,
                             PTHREADPOOL_FLAG_YIELD_WORKERS);
  atomic_flag_clear(&pool_busy);
}

typedef struct {
  range_task *task;
  void *context;
  int64_t count, units_per_task;
} range_job;

static void run_range(void *argument, int64_t index) {
  const range_job *job = argument;
  int64_t first = index * job->units_per_task;
  job->task(job->context, first, first + smaller(job->units_per_task, job->count - first));
}

void parallel_ranges(int64_t count, int64_t unit_bytes, range_task *task, void *context) {
  if (count == 1 || count < PARALLEL_BYTES / unit_bytes) {
    task(context, 0, count);
    return;
  }
  int64_t even_share = divide_up(count, (int64_t)TASKS_PER_THREAD * tensa_thread_count());
  range_job job = {task, context, count, larger(divide_up(TASK_BYTES, unit_bytes), even_share)};
  tensa_parallel_for(divide_up(count, job.units_per_task), run_range, &job);
}
