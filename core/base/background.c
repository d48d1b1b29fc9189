#include "base/background.h"

#include <pthread.h>
#include <signal.h>

bool start_in_background(void *(*run)(void *argument), void *argument) {
  // A fault whose signal is blocked ends the process without the host's handler.
  static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
  sigset_t blocked, callers;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &callers);
  pthread_t thread;
  bool has_started = pthread_create(&thread, NULL, run, argument) == 0;
  if (has_started) pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  return has_started;
}
