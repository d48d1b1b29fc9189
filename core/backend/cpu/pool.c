#include "backend/cpu/pool.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <time.h>

#include "backend/cpu/kernels/kernels.h"
#include "base/background.h"
#include "base/integers.h"

// A thread and the caller of pool_run both change its state, so every change is one atomic step.
typedef enum {
  ASLEEP,   // until `has_invitation`
  WATCHING, // for an invitation, without sleeping
  INVITED,  // to a job, until the thread joins it or the caller has finished without it
  WORKING,  // the only state, with the next, in which the thread may read the job
  AWAITED,  // still working, and the caller sleeps until `has_finished`
} member_state;

// Each thread starts on a share of its own, so that in a series of operations on one tensor it
// meets the part that its cache holds.
typedef struct {
  alignas(CACHE_LINE) atomic_llong next_task;
  int64_t end_task;
  _Atomic member_state state;
  sem_t has_invitation, has_finished;
} member;

// Only the caller that set this flag may start a job or add members.
static atomic_flag is_in_use = ATOMIC_FLAG_INIT;
static member members[TENSA_MAX_THREADS]; // the first is the caller
static int member_count = 1;
static struct {
  tensa_task *task;
  void *context;
  int threads;
} job;

// The threads do not exist in a forked child, so it starts its own.
static void forget_threads(void) {
  member_count = 1;
  atomic_flag_clear(&is_in_use);
}

__attribute__((constructor)) static void guard_against_fork(void) {
  pthread_atfork(NULL, NULL, forget_threads);
}

int64_t nanoseconds_now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static bool change_state(member *self, member_state from, member_state to) {
  return atomic_compare_exchange_strong(&self->state, &from, to);
}

// A signal's handler ends a wait early.
static void sleep_until(sem_t *event) {
  while (sem_wait(event) != 0) continue;
}

// Does the member's share, and then what is left of the others'.
static void work(const member *self) {
  for (int turn = 0; turn < job.threads; turn++) {
    member *owner = &members[(self - members + turn) % job.threads];
    while (owner->next_task < owner->end_task) {
      int64_t index = owner->next_task++;
      if (index < owner->end_task) job.task(job.context, index);
    }
  }
}

static void *serve(void *argument) {
  member *self = argument;
  for (;;) {
    int64_t deadline = nanoseconds_now() + WATCH_NANOSECONDS;
    while (self->state == WATCHING && nanoseconds_now() < deadline) sched_yield();
    if (change_state(self, INVITED, WORKING)) {
      work(self);
      if (atomic_exchange(&self->state, WATCHING) == AWAITED) sem_post(&self->has_finished);
    } else if (nanoseconds_now() >= deadline && change_state(self, WATCHING, ASLEEP)) {
      sleep_until(&self->has_invitation);
    }
  }
  return NULL;
}

// Returns how many of those threads there are, since the system may refuse some.
static int grow_to(int threads) {
  for (; member_count < threads; member_count++) {
    member *newcomer = &members[member_count];
    newcomer->state = WATCHING;
    sem_init(&newcomer->has_invitation, 0, 0);
    sem_init(&newcomer->has_finished, 0, 0);
    if (!start_in_background(serve, newcomer)) return member_count;
  }
  return threads;
}

// Withdraws the invitation, or else waits for the helper to leave the job.
static void dismiss(member *helper, int64_t deadline) {
  if (change_state(helper, INVITED, WATCHING)) return;
  while (helper->state == WORKING && nanoseconds_now() < deadline) continue;
  if (change_state(helper, WORKING, AWAITED)) sleep_until(&helper->has_finished);
}

bool pool_run(int threads, int64_t count, tensa_task *task, void *context) {
  if (atomic_flag_test_and_set(&is_in_use)) return false;
  job.task = task;
  job.context = context;
  job.threads = threads = grow_to(threads);
  for (int i = 0; i < threads; i++) {
    members[i].next_task = part_start(count, threads, i);
    members[i].end_task = part_start(count, threads, i + 1);
  }
  for (int i = 1; i < threads; i++)
    if (atomic_exchange(&members[i].state, INVITED) == ASLEEP) sem_post(&members[i].has_invitation);
  work(&members[0]);
  int64_t deadline = nanoseconds_now() + WATCH_NANOSECONDS;
  for (int i = 1; i < threads; i++) dismiss(&members[i], deadline);
  atomic_flag_clear(&is_in_use);
  return true;
}
