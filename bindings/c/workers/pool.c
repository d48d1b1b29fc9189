#include "workers/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "workers/clock.h"
#include "workers/worker.h"

#define POOL_TYPE "tensa.pool"

// No wait is longer, so that Lua gets to raise the error for a Ctrl-C.
static const double TICK_SECONDS = 0.05;
// When a pool closes, a task has this long to end by itself, and then this long once interrupted.
static const double GRACE_SECONDS = 0.1, LAST_SECONDS = 1;

void leave_pool(worker_pool *pool) {
  bool is_last = --pool->references == 0;
  pthread_mutex_unlock(&pool->mutex);
  if (!is_last) return;
  pthread_cond_destroy(&pool->for_workers);
  pthread_cond_destroy(&pool->for_owner);
  pthread_mutex_destroy(&pool->mutex);
  free_message(pool->setup);
  free(pool->path);
  free(pool->cpath);
  free(pool);
}

// A forked child has a copy of the pool, but none of its threads.
static worker_pool *to_pool(lua_State *L) {
  worker_pool *pool = *(worker_pool **)luaL_checkudata(L, 1, POOL_TYPE);
  return pool && pool->process == getpid() ? pool : NULL;
}

static worker_pool *lock_pool(lua_State *L) {
  worker_pool *pool = to_pool(L);
  if (!pool) raise_error(L, "the workers have been stopped");
  pthread_mutex_lock(&pool->mutex);
  return pool;
}

static void unlock_pool(lua_State *L, worker_pool *pool) {
  bool has_failed = pool->failure[0];
  pthread_mutex_unlock(&pool->mutex);
  if (has_failed) raise_error(L, "%s", pool->failure);
}

// Threads start one at a time as tasks come, so a short list takes few.
static void add_worker(worker_pool *pool) {
  int count = 0;
  for (const worker *at = pool->workers; at; at = at->next) count++;
  if (count == pool->most_workers) return;
  worker *added = malloc(sizeof *added);
  if (added) *added = (worker){.next = pool->workers, .pool = pool, .started = INFINITY};
  if (added && pthread_create(&added->thread, NULL, run_worker, added) == 0) {
    pool->workers = added;
    pool->references++;
    return;
  }
  free(added);
  if (count == 0) strcpy(pool->failure, "not enough memory to start a thread");
}

// Leaves a worker to end when it can: a thread cannot be killed in the middle of a C function.
static void retire(worker **link) {
  worker *retired = *link;
  *link = retired->next;
  retired->running = NULL;
  retired->is_stopped = retired->is_retired = true;
  interrupt_worker(retired);
  pthread_detach(retired->thread);
}

static void retire_overdue(worker_pool *pool) {
  double now = seconds_now();
  for (worker **link = &pool->workers; *link;) {
    if ((*link)->running && !(*link)->has_ended && now - (*link)->started > pool->timeout) {
      (*link)->running->is_done = true;
      retire(link);
    } else {
      link = &(*link)->next;
    }
  }
  if (pool->waiting) add_worker(pool);
}

static int submit(lua_State *L) {
  message **input = pack_message(L, 2);
  worker_pool *pool = lock_pool(L);
  task *added = malloc(sizeof *added);
  if (added) {
    *added = (task){.contents = *input};
    *input = NULL;
    *(pool->oldest ? &pool->newest->next : &pool->oldest) = added;
    pool->newest = added;
    if (!pool->waiting) pool->waiting = added;
    add_worker(pool);
    pthread_cond_signal(&pool->for_workers);
  }
  unlock_pool(L, pool);
  if (!added) raise_error(L, "not enough memory");
  return 0;
}

static task *remove_oldest(worker_pool *pool) {
  task *removed = pool->oldest;
  pool->oldest = removed->next;
  return removed;
}

// The owner takes a core from a worker when it wakes, so it sleeps until several results are in.
// It awaits at most half of the tasks, and the rest keep the workers busy meanwhile.
static void wait_for_results(worker_pool *pool) {
  enum { MOST_RESULTS = 8 };
  int pending = 0;
  for (const task *at = pool->oldest; at && pending < 2 * MOST_RESULTS; at = at->next) pending++;
  pool->awaited = pool->oldest;
  for (int count = 1; count < pending / 2; count++) pool->awaited = pool->awaited->next;
  wait_until(&pool->for_owner, &pool->mutex, seconds_now() + TICK_SECONDS);
  pool->awaited = NULL;
}

// The oldest task's result; false if that timed out; or nothing, if it needs another call.
static int receive(lua_State *L) {
  message **result = push_message_box(L);
  worker_pool *pool = lock_pool(L);
  if (pool->oldest && !pool->oldest->is_done && !pool->failure[0]) wait_for_results(pool);
  if (isfinite(pool->timeout)) retire_overdue(pool);
  bool is_done = pool->oldest && pool->oldest->is_done;
  if (is_done) {
    *result = pool->oldest->contents;
    free(remove_oldest(pool));
  }
  unlock_pool(L, pool);
  if (*result)
    unpack_message(L, *result);
  else
    lua_pushboolean(L, false);
  return is_done;
}

static bool has_settled(const worker_pool *pool) {
  for (const worker *at = pool->workers; at; at = at->next)
    if (!at->is_idle || at->must_settle) return false;
  return true;
}

// Has each worker run its closing checks and let go of its tensors. Call until it returns true.
static int settle(lua_State *L) {
  worker_pool *pool = lock_pool(L);
  if (!pool->is_settling) pthread_cond_broadcast(&pool->for_workers);
  pool->is_settling = true;
  if (!has_settled(pool) && !pool->failure[0])
    wait_until(&pool->for_owner, &pool->mutex, seconds_now() + TICK_SECONDS);
  bool is_settled = has_settled(pool);
  pool->is_settling = !is_settled;
  unlock_pool(L, pool);
  lua_pushboolean(L, is_settled);
  return 1;
}

static void wait_for_workers(worker_pool *pool, double seconds) {
  double deadline = seconds_now() + seconds;
  for (const worker *at = pool->workers; at; at = at->next)
    while (!at->has_ended && wait_until(&pool->for_owner, &pool->mutex, deadline)) continue;
}

static void stop_workers(worker_pool *pool) {
  for (worker *at = pool->workers; at; at = at->next) at->is_stopped = true;
  pthread_cond_broadcast(&pool->for_workers);
  wait_for_workers(pool, GRACE_SECONDS);
  for (const worker *at = pool->workers; at; at = at->next)
    if (!at->has_ended) interrupt_worker(at);
  wait_for_workers(pool, LAST_SECONDS);
  while (pool->workers) {
    worker *first = pool->workers;
    if (first->has_ended) {
      pool->workers = first->next;
      pthread_join(first->thread, NULL);
      free(first);
    } else {
      retire(&pool->workers);
    }
  }
}

static int close_pool(lua_State *L) {
  worker_pool *pool = to_pool(L);
  *(worker_pool **)lua_touserdata(L, 1) = NULL;
  if (!pool) return 0;
  pthread_mutex_lock(&pool->mutex);
  stop_workers(pool);
  while (pool->oldest) {
    free_message(pool->oldest->contents);
    free(remove_oldest(pool));
  }
  leave_pool(pool);
  return 0;
}

static int is_open(lua_State *L) {
  lua_pushboolean(L, to_pool(L) != NULL);
  return 1;
}

int new_pool(lua_State *L) {
  int most_workers = (int)luaL_checkinteger(L, 2);
  double timeout = luaL_optnumber(L, 3, INFINITY);
  const char *path = luaL_checkstring(L, 4), *cpath = luaL_checkstring(L, 5);
  message **setup = pack_message(L, 1);
  worker_pool **handle = lua_newuserdatauv(L, sizeof(worker_pool *), 0);
  *handle = NULL;
  luaL_setmetatable(L, POOL_TYPE);
  worker_pool *pool = *handle = malloc(sizeof *pool);
  if (!pool) raise_error(L, "not enough memory");
  *pool = (worker_pool){getpid(),     strdup(path), strdup(cpath),  *setup,
                        most_workers, timeout,      .references = 1};
  *setup = NULL;
  pthread_mutex_init(&pool->mutex, NULL);
  init_condition(&pool->for_workers);
  init_condition(&pool->for_owner);
  if (!pool->path || !pool->cpath) raise_error(L, "not enough memory");
  return 1;
}

void define_pool_type(lua_State *L) {
  static const binding methods[] = {
      {"submit", submit, 0},   {"receive", receive, 0},  {"settle", settle, 0},
      {"is_open", is_open, 0}, {"close", close_pool, 0}, {0},
  };
  define_handle(L, POOL_TYPE, methods);
}
