// Stands in for pthreadpool under ThreadSanitizer, which cannot see how the real one synchronises
// and so takes every job for a race. Suppressing those reports would hide the real races too.
// Here nothing orders the threads of a job, so any two of them that conflict are reported.
#include <pthread.h>
#include <pthreadpool.h>
#include <stdlib.h>

typedef struct {
  pthread_t thread;
  pthreadpool_task_1d_t task;
  void *context;
  size_t first, step, end;
} share;

struct pthreadpool {
  size_t count;
  share shares[];
};

pthreadpool_t pthreadpool_create(size_t threads_count) {
  pthreadpool_t pool = malloc(sizeof *pool + threads_count * sizeof(share));
  if (!pool) abort();
  pool->count = threads_count;
  return pool;
}

void pthreadpool_destroy(pthreadpool_t threadpool) { free(threadpool); }

size_t pthreadpool_get_threads_count(pthreadpool_t threadpool) {
  return threadpool ? threadpool->count : 1;
}

static void *run_share(void *argument) {
  const share *mine = argument;
  for (size_t index = mine->first; index < mine->end; index += mine->step)
    mine->task(mine->context, index);
  return NULL;
}

void pthreadpool_parallelize_1d(pthreadpool_t threadpool, pthreadpool_task_1d_t function,
                                void *context, size_t range, uint32_t flags) {
  (void)flags;
  size_t count = threadpool->count;
  for (size_t i = 0; i < count; i++) {
    share *next = &threadpool->shares[i];
    *next = (share){.task = function, .context = context, .first = i, .step = count, .end = range};
    if (pthread_create(&next->thread, NULL, run_share, next) != 0) abort();
  }
  for (size_t i = 0; i < count; i++) pthread_join(threadpool->shares[i].thread, NULL);
}
