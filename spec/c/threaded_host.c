// Runs a script in several Lua states at once, each on a thread of its own.
// Usage: threaded_host SCRIPT DEVICE    the script gets the device and its thread's number
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

// Each thread goes through several states, so that some load the module while others close it.
enum { THREADS = 4, STATES_PER_THREAD = 3 };

typedef struct {
  pthread_t thread;
  const char *script, *device;
  int number;
  bool failed;
} worker;

static bool run_in_new_state(const worker *self) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  int status = luaL_loadfile(L, self->script);
  if (status == LUA_OK) {
    lua_pushstring(L, self->device);
    lua_pushinteger(L, self->number);
    status = lua_pcall(L, 2, 0, 0);
  }
  if (status != LUA_OK) fprintf(stderr, "thread %d: %s\n", self->number, lua_tostring(L, -1));
  lua_close(L);
  return status == LUA_OK;
}

static void *work(void *context) {
  worker *self = context;
  for (int state = 0; state < STATES_PER_THREAD; state++) self->failed |= !run_in_new_state(self);
  return NULL;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: threaded_host SCRIPT DEVICE\n", stderr);
    return EXIT_FAILURE;
  }
  worker workers[THREADS];
  for (int i = 0; i < THREADS; i++) {
    workers[i] = (worker){.script = argv[1], .device = argv[2], .number = i + 1};
    if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0) return EXIT_FAILURE;
  }
  bool failed = false;
  for (int i = 0; i < THREADS; i++) {
    pthread_join(workers[i].thread, NULL);
    failed |= workers[i].failed;
  }
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
