#include "workers/worker.h"

#include <lualib.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/collector.h"
#include "tensa/worker.h"
#include "workers/budget.h"
#include "workers/clock.h"

static _Thread_local worker *self;
static _Thread_local lua_State *volatile own_state;
static _Thread_local int64_t claim; // from the budget

static void raise_if_stopped(lua_State *L, lua_Debug *event) {
  (void)event;
  if (self->is_stopped) luaL_error(L, "the worker was stopped");
}

// A hook that is always set would halve the speed of Lua code, and another thread may not set one.
// A signal handler may. SIGURG is ignored by default, and sent only by sockets that ask for it.
static struct sigaction earlier_action;

static void on_interrupt(int number, siginfo_t *facts, void *context) {
  if (own_state)
    lua_sethook(own_state, raise_if_stopped, LUA_MASKCOUNT, 1);
  else if (earlier_action.sa_flags & SA_SIGINFO)
    earlier_action.sa_sigaction(number, facts, context);
  else if (earlier_action.sa_handler != SIG_DFL && earlier_action.sa_handler != SIG_IGN)
    earlier_action.sa_handler(number);
}

static void install_handler(void) {
  struct sigaction action = {.sa_sigaction = on_interrupt, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaction(SIGURG, &action, &earlier_action);
}

void interrupt_worker(const worker *running) {
  static pthread_once_t installed = PTHREAD_ONCE_INIT;
  pthread_once(&installed, install_handler);
  pthread_kill(running->thread, SIGURG);
}

static void release_claim(void) {
  budget_release(claim);
  claim = 0;
}

// A worker waits with no claim, so two of them cannot wait for each other.
static bool may_allocate(int64_t bytes) {
  if (bytes < SMALLEST_CLAIM || bytes <= claim) return true;
  release_claim();
  double spent = seconds_now() - atomic_exchange(&self->started, INFINITY);
  if (budget_claim(bytes, &self->is_stopped)) claim = bytes;
  self->started = seconds_now() - spent;
  return claim > 0;
}

static int serve(lua_State *L) {
  luaL_openlibs(L);
  lua_gc(L, LUA_GCGEN, 0, 0);
  lua_getglobal(L, "package");
  lua_pushstring(L, self->pool->path);
  lua_setfield(L, -2, "path");
  lua_pushstring(L, self->pool->cpath);
  lua_setfield(L, -2, "cpath");
  push_lua_module(L, "tensa.internal.data.worker");
  lua_call(L, 0, 0);
  return 0;
}

static void report_failure(const char *cause) {
  worker_pool *pool = self->pool;
  pthread_mutex_lock(&pool->mutex);
  if (!self->is_stopped && !pool->failure[0])
    snprintf(pool->failure, sizeof pool->failure, "%s", cause ? cause : "a worker failed");
  pthread_mutex_unlock(&pool->mutex);
}

void *run_worker(void *argument) {
  self = argument;
  tensa_hooks()->may_allocate = may_allocate;
  lua_State *L = own_state = luaL_newstate();
  if (L) {
    lua_pushcfunction(L, serve);
    if (lua_pcall(L, 0, 0, 0) != LUA_OK) report_failure(lua_tostring(L, -1));
    own_state = NULL;
    lua_sethook(L, NULL, 0, 0);
    lua_close(L);
  } else {
    report_failure("not enough memory");
  }
  release_claim();
  tensa_set_worker_busy(false);

  worker_pool *pool = self->pool;
  pthread_mutex_lock(&pool->mutex);
  self->has_ended = true;
  if (self->is_retired) free(self);
  pthread_cond_signal(&pool->for_owner);
  leave_pool(pool);
  return NULL;
}

static worker_pool *own_pool(lua_State *L) {
  if (!self) raise_error(L, "this thread is not a worker");
  return self->pool;
}

static int is_worker(lua_State *L) {
  lua_pushboolean(L, self != NULL);
  return 1;
}

static int setup(lua_State *L) {
  unpack_message(L, own_pool(L)->setup);
  return 1;
}

// The interrupt only reaches the main coroutine, so each other one looks for itself.
static int watch_coroutine(lua_State *L) {
  enum { INSTRUCTIONS = 10000 };
  own_pool(L);
  lua_sethook(L, raise_if_stopped, LUA_MASKCOUNT, INSTRUCTIONS);
  return 0;
}

// The tasks' tensors are the owner's to free, so a resting worker must not hold them.
static int release_tensors(lua_State *L) {
  collect_handles(L);
  return 0;
}

// The last task's large buffers must be gone before another worker may have their room.
static void tidy_up(lua_State *L) {
  if (claim > 0) lua_gc(L, LUA_GCCOLLECT);
  release_claim();
}

// Waits, and returns the next task; false when it is time to settle; or nothing at the end.
static int next_task(lua_State *L) {
  worker_pool *pool = own_pool(L);
  tidy_up(L);
  message **input = push_message_box(L);
  pthread_mutex_lock(&pool->mutex);
  while (!self->is_stopped && !pool->waiting && !(pool->is_settling && self->must_settle)) {
    self->is_idle = true;
    tensa_set_worker_busy(false);
    if (pool->is_settling) pthread_cond_signal(&pool->for_owner);
    pthread_cond_wait(&pool->for_workers, &pool->mutex);
  }
  if (!self->must_settle) forget_growth(L); // after a rest, none of it is this worker's garbage
  self->is_idle = false;
  self->running = self->is_stopped ? NULL : pool->waiting;
  self->must_settle = self->running != NULL;
  if (self->running) {
    pool->waiting = self->running->next;
    *input = self->running->contents;
    self->running->contents = NULL;
    self->started = seconds_now();
    tensa_set_worker_busy(true);
  }
  pthread_mutex_unlock(&pool->mutex);
  if (self->is_stopped) return 0;
  if (*input)
    unpack_message(L, *input);
  else
    lua_pushboolean(L, false);
  return 1;
}

// Beside a task this long, waking the owner for each result costs nothing.
static const double SLOW_TASK_SECONDS = 0.005;

static int reply(lua_State *L) {
  worker_pool *pool = own_pool(L);
  message **result = pack_message(L, 1);
  pthread_mutex_lock(&pool->mutex);
  if (self->running) {
    *self->running = (task){self->running->next, *result, .is_done = true};
    *result = NULL;
    bool was_slow = seconds_now() - self->started > SLOW_TASK_SECONDS;
    if (pool->awaited && (pool->awaited->is_done || was_slow) && pool->oldest->is_done)
      pthread_cond_signal(&pool->for_owner);
    self->running = NULL;
  }
  pthread_mutex_unlock(&pool->mutex);
  return 0;
}

const binding worker_functions[] = {
    {"is_worker", is_worker, 0},
    {"setup", setup, 0},
    {"watch_coroutine", watch_coroutine, 0},
    {"next_task", next_task, 0},
    {"reply", reply, 0},
    {"release_tensors", release_tensors, 0},
    {0},
};
