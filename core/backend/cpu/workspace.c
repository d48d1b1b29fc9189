#include "backend/cpu/workspace.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdlib.h>

#include "backend/cpu/kernels/kernels.h"

static pthread_key_t own_key;
static bool has_key;

// A task cannot fail halfway through an assignment, so when memory runs out, threads share this.
static alignas(CACHE_LINE) char reserve[WORKSPACE_BYTES];
static pthread_mutex_t reserve_mutex = PTHREAD_MUTEX_INITIALIZER;

static void reset_reserve(void) { pthread_mutex_init(&reserve_mutex, NULL); }

__attribute__((constructor)) static void make_key(void) {
  has_key = pthread_key_create(&own_key, free) == 0;
  pthread_atfork(NULL, NULL, reset_reserve);
}

void *workspace_claim(void) {
  void *own = has_key ? pthread_getspecific(own_key) : NULL;
  if (own) return own;
  own = has_key ? aligned_alloc(CACHE_LINE, WORKSPACE_BYTES) : NULL;
  if (own && pthread_setspecific(own_key, own) == 0) return own;
  free(own);
  pthread_mutex_lock(&reserve_mutex);
  return reserve;
}

void workspace_return(void *workspace) {
  if (workspace == reserve) pthread_mutex_unlock(&reserve_mutex);
}
