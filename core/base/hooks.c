#include "tensa/worker.h"

tensa_thread_hooks *tensa_hooks(void) {
  static _Thread_local tensa_thread_hooks hooks;
  return &hooks;
}
