// Decides which work is shared out over the pool, and in what pieces.
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/pool.h"
#include "base/integers.h"
#include "base/quota.h"
#include "tensa/worker.h"

enum {
  // Waking the pool takes about as long as moving this much.
  WAKING_BYTES = 2 << 20,
  // Enough to hide the start of a task, and few enough to share the work evenly.
  TASK_BYTES = 256 << 10,
  TASKS_PER_THREAD = 16,
};

static atomic_int chosen_count; // 0 until it is set or first needed
static atomic_int busy_workers;
static _Thread_local bool is_busy_worker;
static _Thread_local int64_t last_job_end;

static void forget_other_workers(void) { busy_workers = is_busy_worker; }

__attribute__((constructor)) static void guard_against_fork(void) {
  pthread_atfork(NULL, NULL, forget_other_workers);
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

bool is_in_worker(void) { return is_busy_worker; }

tensa_status tensa_set_thread_count(int64_t count) {
  if (count < 1 || count > TENSA_MAX_THREADS)
    return TENSA_REJECT("the count must be from 1 to %d, not %" PRId64, TENSA_MAX_THREADS, count);
  chosen_count = (int)count;
  return TENSA_OK;
}

void tensa_parallel_for(int64_t count, tensa_task *task, void *context) {
  int threads = (int)smaller(tensa_thread_count(), count);
  bool are_cores_taken = is_busy_worker && 2 * busy_workers > tensa_thread_count();
  // A pool in use means that the cores are too, or that this is one of its own tasks.
  if (threads > 1 && !are_cores_taken && pool_run(threads, count, task, context)) return;
  for (int64_t index = 0; index < count; index++) task(context, index);
}

typedef struct {
  range_task *task;
  void *context;
  int64_t count, ranges;
} range_job;

static void run_range(void *argument, int64_t index) {
  const range_job *job = argument;
  job->task(job->context, part_start(job->count, job->ranges, index),
            part_start(job->count, job->ranges, index + 1));
}

void parallel_ranges(int64_t count, int64_t unit_bytes, range_task *task, void *context) {
  int64_t threads = tensa_thread_count();
  if (count < 2 || threads < 2 || count / 2 < divide_up(TASK_BYTES, unit_bytes)) {
    task(context, 0, count);
    return;
  }
  int64_t ranges = smaller(count / divide_up(TASK_BYTES, unit_bytes), TASKS_PER_THREAD * threads);
  // A short job repays waking the pool only if more follow, as is likely right after another.
  if (count >= WAKING_BYTES / unit_bytes || nanoseconds_now() - last_job_end < WATCH_NANOSECONDS) {
    range_job job = {task, context, count, ranges > threads ? ranges - ranges % threads : ranges};
    tensa_parallel_for(job.ranges, run_range, &job);
  } else {
    task(context, 0, count);
  }
  last_job_end = nanoseconds_now();
}
