// Takes the pickle of a PyTorch checkpoint. Its reader is Lua, so a hook tells libFuzzer which
// lines have run.
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

#include "fuzz.h"

__attribute__((section("__libfuzzer_extra_counters"))) static uint8_t line_counts[1 << 14];

static void count_line(lua_State *L, lua_Debug *place) {
  lua_getinfo(L, "S", place);
  size_t function = place->srclen * 61 + (size_t)place->linedefined;
  line_counts[(function * 257 + (size_t)place->currentline) % sizeof line_counts]++;
}

static void require_success(lua_State *L, int status) {
  if (status != LUA_OK) fprintf(stderr, "%s\n", lua_tostring(L, -1));
  assert(status == LUA_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static lua_State *L;
  if (!L) {
    L = luaL_newstate();
    luaL_openlibs(L);
    require_success(L, luaL_dofile(L, "../spec/fuzz/torch_pickle.lua")); // run from core/
    lua_sethook(L, count_line, LUA_MASKLINE, 0);
  }
  lua_pushvalue(L, 1);
  lua_pushlstring(L, (const char *)data, size);
  require_success(L, lua_pcall(L, 1, 0, 0));
  lua_gc(L, LUA_GCCOLLECT); // or libFuzzer takes the garbage for a leak, and searches for it
  return 0;
}
