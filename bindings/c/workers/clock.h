// Time that the system's clock being set cannot disturb.
#ifndef TENSA_BINDINGS_WORKERS_CLOCK_H
#define TENSA_BINDINGS_WORKERS_CLOCK_H

#include <pthread.h>
#include <time.h>

static inline double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline void init_condition(pthread_cond_t *condition) {
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(condition, &attributes);
  pthread_condattr_destroy(&attributes);
}

// Returns whether the condition was signalled before the deadline.
static inline int wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, double deadline) {
  time_t whole = (time_t)deadline;
  struct timespec until = {whole, (long)((deadline - (double)whole) * 1e9)};
  return pthread_cond_timedwait(condition, mutex, &until) == 0;
}

#endif
