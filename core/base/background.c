#include "base/background.h"

#include <pthread.h>
#include <signal.h>

bool start_in_background(void *(*run)(void *argument), void *argument) {
  sigset_t all, callers;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  pthread_t thread;
  bool has_started = pthread_create(&thread, NULL, run, argument) == 0;
  if (has_started) pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  return has_started;
}
