// The rig's Lua module, and what it does with states, threads and processes.
#include <errno.h>
#include <lualib.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rig.h"

typedef struct {
  const char *code;
  char message[2048]; // empty unless the code raised
} state_job;

static void *run_in_new_state(void *argument) {
  state_job *job = argument;
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  if (luaL_dostring(L, job->code))
    snprintf(job->message, sizeof job->message, "in a new state: %s", lua_tostring(L, -1));
  lua_close(L);
  return NULL;
}

static int run_on_thread(state_job *job, size_t stack_bytes) {
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int cause = pthread_attr_setstacksize(&attributes, stack_bytes);
  // Threads that tensa starts get as little, as under `ulimit -s`.
  if (!cause) cause = pthread_setattr_default_np(&attributes);
  if (!cause) cause = pthread_create(&thread, &attributes, run_in_new_state, job);
  if (!cause) cause = pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  return cause;
}

static int in_new_state(lua_State *L) {
  state_job job = {.code = luaL_checkstring(L, 1)};
  if (lua_isnoneornil(L, 2)) {
    run_in_new_state(&job);
  } else {
    int cause = run_on_thread(&job, (size_t)luaL_checkinteger(L, 2));
    if (cause) return luaL_error(L, "cannot run a thread: %s", strerror(cause));
  }
  return job.message[0] ? luaL_error(L, "%s", job.message) : 0;
}

static int fork_process(lua_State *L) {
  fflush(NULL);
  unsigned seconds_left = alarm(0); // which a child does not inherit
  pid_t child = fork();
  alarm(seconds_left);
  if (child < 0) return luaL_error(L, "cannot fork: %s", strerror(errno));
  if (child == 0) return 0;
  int status = 0;
  waitpid(child, &status, 0);
  errno = 0; // or Lua reports that instead
  return luaL_execresult(L, status);
}

static int use_one_core(lua_State *L) {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  CPU_SET(sched_getcpu(), &allowed);
  return luaL_fileresult(L, sched_setaffinity(0, sizeof allowed, &allowed) == 0, NULL);
}

static int die_after(lua_State *L) {
  alarm((unsigned)luaL_checkinteger(L, 1));
  return 0;
}

static int light_userdata(lua_State *L) {
  lua_pushlightuserdata(L, NULL);
  return 1;
}

static int bare_userdata(lua_State *L) {
  lua_newuserdatauv(L, 0, 0);
  return 1;
}

EXPORTED int luaopen_rig(lua_State *L);

int luaopen_rig(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"refusing", rig_refusing},
      {"limit_requests", rig_limit_requests},
      {"aim_at", rig_aim_at},
      {"device_buffers", rig_device_buffers},
      {"in_new_state", in_new_state},
      {"fork", fork_process},
      {"use_one_core", use_one_core},
      {"die_after", die_after},
      {"light_userdata", light_userdata},
      {"bare_userdata", bare_userdata},
      {0},
  };
  luaL_newlib(L, functions);
  return 1;
}
