// Enough of the lua5.4 command for the specs, so that they can run in a program that is linked
// with a sanitizer. Preloading one would not do: the linker that PoCL starts would inherit it.
// Usage: lua5.4 [-e CODE | -l MODULE]... [SCRIPT [ARG...]]
#include <lauxlib.h>
#include <lualib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int add_traceback(lua_State *L) {
  luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
  return 1;
}

static bool is_option(const char *word) { return !strcmp(word, "-e") || !strcmp(word, "-l"); }

static void run_option(lua_State *L, const char *option, const char *value) {
  if (strcmp(option, "-l") == 0) {
    lua_getglobal(L, "require");
    lua_pushstring(L, value);
    lua_call(L, 1, 1);
    lua_setglobal(L, value);
    return;
  }
  if (luaL_loadbuffer(L, value, strlen(value), "=(command line)")) lua_error(L);
  lua_call(L, 0, 0);
}

static int run(lua_State *L) {
  int count = (int)lua_tointeger(L, 1), script = 1;
  char **words = lua_touserdata(L, 2);
  while (script + 1 < count && is_option(words[script])) script += 2;
  luaL_openlibs(L);
  lua_newtable(L);
  for (int at = 0; at < count; at++) {
    lua_pushstring(L, words[at]);
    lua_rawseti(L, -2, script < count ? at - script : at);
  }
  lua_setglobal(L, "arg");
  lua_gc(L, LUA_GCGEN, 0, 0);

  for (int at = 1; at < script; at += 2) run_option(L, words[at], words[at + 1]);
  if (script == count) return 0;
  if (luaL_loadfile(L, words[script])) return lua_error(L);
  luaL_checkstack(L, count, NULL);
  for (int at = script + 1; at < count; at++) lua_pushstring(L, words[at]);
  lua_call(L, count - script - 1, 0);
  return 0;
}

static lua_State *running;

static void raise_interrupt(lua_State *L, lua_Debug *event) {
  (void)event;
  lua_sethook(L, NULL, 0, 0);
  luaL_error(L, "interrupted!");
}

static void on_interrupt(int number) {
  (void)number;
  lua_sethook(running, raise_interrupt, LUA_MASKCOUNT, 1);
}

int main(int argc, char **argv) {
  lua_State *L = luaL_newstate();
  if (!L) return EXIT_FAILURE;
  running = L;
  sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
  lua_pushcfunction(L, add_traceback);
  lua_pushcfunction(L, run);
  lua_pushinteger(L, argc);
  lua_pushlightuserdata(L, argv);
  int status = lua_pcall(L, 2, 0, 1);
  if (status != LUA_OK) fprintf(stderr, "lua5.4: %s\n", lua_tostring(L, -1));
  lua_close(L);
  return status == LUA_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
