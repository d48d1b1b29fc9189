// The module tensa.internal.system: what a job needs from the operating system beyond Lua's own.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "support/binding.h"
#include "tensa/worker.h"

// Lua's interpreter turns Ctrl-C into an error, which a pcall would take for a bad input.
static int die_on_interrupt(lua_State *L) {
  (void)L;
  signal(SIGINT, SIG_DFL);
  return 0;
}

static lua_Integer nanoseconds(struct timespec time) {
  uint64_t wrapped = (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
  return (lua_Integer)wrapped;
}

static int seconds(lua_State *L) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  lua_pushnumber(L, (double)nanoseconds(now) / 1e9);
  return 1;
}

// A file's size, and the nanoseconds at which its contents and its entry last changed; or nothing.
static int file_state(lua_State *L) {
  struct stat facts;
  if (stat(luaL_checkstring(L, 1), &facts) != 0) return 0;
  lua_pushinteger(L, facts.st_size);
  lua_pushinteger(L, nanoseconds(facts.st_mtim));
  lua_pushinteger(L, nanoseconds(facts.st_ctim));
  return 3;
}

static _Thread_local FILE *read_log;

static void note_read(const char *path) { fwrite(path, 1, strlen(path) + 1, read_log); }

static int push_log(lua_State *L) {
  lua_pushlstring(L, lua_touserdata(L, 1), (size_t)lua_tointeger(L, 2));
  return 1;
}

// Calls a function, and returns the paths that tensa read meanwhile on this thread, each followed
// by a zero byte.
static int log_reads(lua_State *L) {
  char *paths = NULL;
  size_t length = 0;
  read_log = open_memstream(&paths, &length);
  if (!read_log) raise_error(L, "not enough memory");
  tensa_hooks()->note_read = note_read;
  int status = lua_pcall(L, 0, 0, 0);
  tensa_hooks()->note_read = NULL;
  bool is_whole = !ferror(read_log);
  is_whole &= fclose(read_log) == 0;
  if (status == LUA_OK) {
    lua_pushcfunction(L, push_log);
    lua_pushlightuserdata(L, paths);
    lua_pushinteger(L, (lua_Integer)length);
    status = lua_pcall(L, 2, 1, 0);
  }
  free(paths);
  if (status != LUA_OK) lua_error(L);
  if (!is_whole) raise_error(L, "not enough memory");
  return 1;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_system(lua_State *L);

int luaopen_tensa_internal_system(lua_State *L) {
  static const binding functions[] = {
      {"die_on_interrupt", die_on_interrupt, 0},
      {"seconds", seconds, 0},
      {"file_state", file_state, 0},
      {"log_reads", log_reads, 0},
      {0},
  };
  return open_private_module(L, functions);
}
