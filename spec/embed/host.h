// What the tests of the C API share.
#ifndef TENSA_SPEC_EMBED_HOST_H
#define TENSA_SPEC_EMBED_HOST_H

#include <dlpack/dlpack.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tensa.h>

#define EXPECT(condition) expect((condition), #condition, __LINE__)

static inline void expect(bool holds, const char *text, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: expected %s\n", line, text);
  exit(EXIT_FAILURE);
}

static inline void succeed(lua_State *L, int status) {
  if (status == LUA_OK) return;
  fprintf(stderr, "%s\n", lua_tostring(L, -1));
  exit(EXIT_FAILURE);
}

// Expects a failure whose message has these words, and pops the message.
static inline void fail_with(lua_State *L, int status, const char *words) {
  const char *message = status == LUA_OK ? "success" : lua_tostring(L, -1);
  if (!strstr(message, words)) {
    fprintf(stderr, "expected \"%s\", got \"%s\"\n", words, message);
    exit(EXIT_FAILURE);
  }
  lua_pop(L, 1);
}

// Leaves what the code returns on the stack.
static inline void run(lua_State *L, const char *code) { succeed(L, luaL_dostring(L, code)); }

static inline lua_State *new_state(void) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  succeed(L, tensa_open(L));
  run(L, "tensa = require 'tensa'");
  return L;
}

static inline void count_return(DLManagedTensor *loan) { ++*(int *)loan->manager_ctx; }

// A vector whose deleter adds one to `returns`.
static inline DLManagedTensor vector(void *data, DLDataType dtype, int64_t *length, int *returns) {
  return (DLManagedTensor){.dl_tensor = {.data = data,
                                         .device = {kDLCPU, 0},
                                         .ndim = 1,
                                         .dtype = dtype,
                                         .shape = length},
                           .manager_ctx = returns,
                           .deleter = count_return};
}

static inline void lend(lua_State *L, const char *global, DLManagedTensor *loan) {
  succeed(L, tensa_push_dlpack(L, loan));
  lua_setglobal(L, global);
}

static inline DLManagedTensor *take(lua_State *L, const char *code) {
  DLManagedTensor *taken = NULL;
  run(L, code);
  succeed(L, tensa_to_dlpack(L, -1, &taken));
  lua_pop(L, 1);
  return taken;
}

static const DLDataType UINT8 = {kDLUInt, 8, 1}, INT32 = {kDLInt, 32, 1};

#endif
