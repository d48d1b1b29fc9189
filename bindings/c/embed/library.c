// libtensa, which hosts link. It knows nothing of tensors, and passes every call to a Lua module.
// So a host cannot end up with another copy of the core than its scripts have.
#include <dlfcn.h>
#include <errno.h>
#include <lauxlib.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "formats/dlpack.h"

#pragma GCC visibility push(default)
#include "tensa.h"
#pragma GCC visibility pop

#define MODULE_NAME "tensa.internal.embed"

const char *tensa_version(void) { return TENSA_VERSION; }

// With the table `package` on top, puts the templates in front of one of its search paths.
static void prepend(lua_State *L, const char *field, const char *templates, const char *folder) {
  luaL_gsub(L, templates, "$", folder);
  lua_getfield(L, -2, field);
  lua_concat(L, 2);
  lua_setfield(L, -2, field);
}

// The modules are found from this library's own file, so an installed tree may be moved.
static void add_installed_paths(lua_State *L) {
  Dl_info library;
  char folder[PATH_MAX];
  dladdr(MODULE_NAME, &library);
  if (!realpath(library.dli_fname, folder))
    luaL_error(L, "tensa_open: cannot find %s: %s", library.dli_fname, strerror(errno));
  *strrchr(folder, '/') = '\0';
  prepend(L, "path", "$/" TO_LUA_DIR "/?.lua;$/" TO_LUA_DIR "/?/init.lua;", folder);
  prepend(L, "cpath", "$/" TO_LIB_DIR "/?.so;", folder);
}

static void require(lua_State *L, const char *name) {
  lua_getglobal(L, "require");
  lua_pushstring(L, name);
  lua_call(L, 1, 1);
}

// Once the module is loaded, this reads no global, so a host may take `require` from its scripts.
static int open_module(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, MODULE_NAME) == LUA_TTABLE) return 1;
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  int loaded = lua_gettop(L);
  // If a script has already loaded tensa, the rest must come from the same place.
  bool has_tensa = lua_getfield(L, loaded, "tensa") == LUA_TTABLE;
  if (lua_getfield(L, loaded, "package") != LUA_TTABLE)
    luaL_error(L, "tensa_open: Lua's standard libraries are not open; call luaL_openlibs first");
  if (!has_tensa) add_installed_paths(L);
  require(L, "tensa");
  require(L, MODULE_NAME);
  lua_getfield(L, LUA_REGISTRYINDEX, MODULE_NAME); // where it hides from scripts
  return 1;
}

int tensa_open(lua_State *L) {
  lua_pushcfunction(L, open_module);
  return lua_pcall(L, 0, 0, 0);
}

typedef struct {
  const char *function;
  DLManagedTensor *tensor; // whoever takes it leaves NULL
} request;

static int forward(lua_State *L) {
  request *call = lua_touserdata(L, 1);
  open_module(L);
  lua_getfield(L, -1, call->function);
  lua_pushvalue(L, 2);
  lua_pushlightuserdata(L, &call->tensor);
  lua_call(L, 2, 1);
  return 1;
}

// Calls the module's function on the value at `index`, or on nil if that is 0.
static int call_module(lua_State *L, request *call, int index, int results) {
  bool has_value = index != 0 && !lua_isnone(L, index);
  if (has_value) index = lua_absindex(L, index);
  lua_pushcfunction(L, forward);
  lua_pushlightuserdata(L, call);
  if (has_value)
    lua_pushvalue(L, index);
  else
    lua_pushnil(L);
  int status = lua_pcall(L, 2, results, 0);
  if (status != LUA_OK) dlpack_delete(call->tensor);
  return status;
}

int tensa_is_tensor(lua_State *L, int index) {
  if (lua_type(L, index) != LUA_TUSERDATA) return 0;
  int status = call_module(L, &(request){.function = __func__}, index, 1);
  bool is_tensor = status == LUA_OK && lua_toboolean(L, -1);
  lua_pop(L, 1);
  return is_tensor;
}

int tensa_push_dlpack(lua_State *L, DLManagedTensor *tensor) {
  return call_module(L, &(request){__func__, tensor}, 0, 1);
}

int tensa_to_dlpack(lua_State *L, int index, DLManagedTensor **out) {
  request call = {.function = __func__};
  int status = call_module(L, &call, index, 0);
  *out = status == LUA_OK ? call.tensor : NULL;
  return status;
}
