// A queue of tasks, and the threads that run them. The state that made a pool (its owner) submits
// tasks and receives their results in the same order. pool.c is its side, and worker.c the other.
#ifndef TENSA_BINDINGS_WORKERS_POOL_H
#define TENSA_BINDINGS_WORKERS_POOL_H

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>

#include "workers/message.h"

typedef struct task {
  struct task *next;
  message *contents; // the input until a worker takes it, then the result; NULL if it timed out
  bool is_done;
} task;

typedef struct worker {
  struct worker *next;
  struct worker_pool *pool;
  pthread_t thread;
  task *running;
  _Atomic double started; // infinite while its time does not count
  atomic_bool is_stopped;
  bool is_retired; // the pool has given up on it, so it frees itself
  bool is_idle, has_ended;
  bool must_settle; // it has run tasks since it last settled
} worker;

// The mutex guards everything after it, and a worker's fields that are not atomic.
typedef struct worker_pool {
  pid_t process;
  char *path, *cpath; // the owner's package.path and package.cpath
  message *setup;
  int most_workers;
  double timeout; // seconds for a task

  pthread_mutex_t mutex;
  pthread_cond_t for_workers, for_owner;
  int references; // the owner's, and one for each thread
  worker *workers;
  task *oldest, *waiting, *newest; // one list, whose tasks from `waiting` on have not started
  const task *awaited; // the owner sleeps until this and the oldest are done, if tasks are quick
  bool is_settling;
  char failure[2048]; // why a worker ended by itself
} worker_pool;

void define_pool_type(lua_State *L);

// workers.new_pool(setup, most_workers, timeout, package.path, package.cpath)
int new_pool(lua_State *L);

// Call with the mutex held, which it unlocks. The last reference frees the pool.
void leave_pool(worker_pool *pool);

#endif
