// The thread pool, under callers that compete for it and pause for about as long as it stays awake.
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "backend/cpu/pool.h"

enum { CALLERS = 3, JOBS = 1000, MOST_TASKS = 40, MOST_THREADS = 9 };

static void expect(bool holds, const char *claim) {
  if (holds) return;
  fprintf(stderr, "expected that %s\n", claim);
  _Exit(EXIT_FAILURE);
}

static void pause_at_times(unsigned dice) {
  if (dice % 8 == 0) usleep(dice / 8 % (2 * WATCH_NANOSECONDS / 1000));
}

// The counts are not atomic, so that ThreadSanitizer sees a task that outlives its job.
typedef struct {
  int runs[MOST_TASKS];
  unsigned dice;
} tally;

static void count_run(void *context, int64_t index) {
  tally *job = context;
  pause_at_times(job->dice >> index % 16);
  job->runs[index]++;
}

static void *run_jobs(void *seed) {
  for (int turn = 0; turn < JOBS; turn++) {
    tally job = {.dice = (unsigned)rand_r(seed)};
    int count = rand_r(seed) % MOST_TASKS;
    tensa_set_thread_count(1 + rand_r(seed) % MOST_THREADS);
    tensa_parallel_for(count, count_run, &job);
    for (int i = 0; i < MOST_TASKS; i++) expect(job.runs[i] == (i < count), "each task runs once");
    pause_at_times((unsigned)rand_r(seed));
  }
  return NULL;
}

static void compete(void) {
  pthread_t callers[CALLERS];
  unsigned seeds[CALLERS];
  for (int i = 0; i < CALLERS; i++) {
    seeds[i] = (unsigned)i;
    expect(pthread_create(&callers[i], NULL, run_jobs, &seeds[i]) == 0, "a thread starts");
  }
  for (int i = 0; i < CALLERS; i++) pthread_join(callers[i], NULL);
}

typedef struct {
  pthread_t caller;
  sigset_t blocked;
  atomic_int arrived;
} meeting;

// Neither task ends alone, so this hangs if a thread of the pool is not woken.
static void meet(void *context, int64_t index) {
  (void)index;
  meeting *job = context;
  if (!pthread_equal(pthread_self(), job->caller)) pthread_sigmask(SIG_BLOCK, NULL, &job->blocked);
  for (job->arrived++; job->arrived < 2;) usleep(1);
}

static void wake_after(useconds_t pause) {
  meeting job = {.caller = pthread_self()};
  usleep(pause);
  tensa_set_thread_count(2);
  tensa_parallel_for(2, meet, &job);
  expect(sigismember(&job.blocked, SIGINT), "an interrupt goes to the host's threads");
  expect(!sigismember(&job.blocked, SIGSEGV) && !sigismember(&job.blocked, SIGBUS),
         "a fault reaches the host's handler");
}

int main(void) {
  compete();
  for (useconds_t pause = 0; pause < 3 * WATCH_NANOSECONDS / 1000; pause++) wake_after(pause);
  return EXIT_SUCCESS;
}
