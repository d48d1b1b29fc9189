#include "backend/cpu/workspace.h"

#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "backend/cpu/kernels/kernels.h"

// A spare workspace for each core, whose cache is likely to hold it still.
static struct { alignas(CACHE_LINE) _Atomic(void *) memory; } spares[TENSA_MAX_THREADS];

// A task cannot fail halfway through an assignment, so when memory runs out, threads share this.
static alignas(CACHE_LINE) char reserve[WORKSPACE_BYTES];
static pthread_mutex_t reserve_mutex = PTHREAD_MUTEX_INITIALIZER;

static void reset_reserve(void) { pthread_mutex_init(&reserve_mutex, NULL); }

__attribute__((constructor)) static void guard_against_fork(void) {
  pthread_atfork(NULL, NULL, reset_reserve);
}

static void *swap_spare(void *workspace) {
  return atomic_exchange(&spares[(unsigned)sched_getcpu() % TENSA_MAX_THREADS].memory, workspace);
}

void *workspace_claim(void) {
  void *workspace = swap_spare(NULL);
  if (!workspace) workspace = aligned_alloc(CACHE_LINE, WORKSPACE_BYTES);
  if (workspace) return workspace;
  pthread_mutex_lock(&reserve_mutex);
  return reserve;
}

void workspace_return(void *workspace) {
  if (workspace == reserve)
    pthread_mutex_unlock(&reserve_mutex);
  else
    free(swap_spare(workspace));
}
