#include "support/plugins.h"

#include <string.h>

static int require_plugin(lua_State *L) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_getfield(L, -1, "tensa.internal.features"); // which loaded the caller's own module
  lua_getfield(L, -1, "load");
  lua_pushstring(L, lua_touserdata(L, 1));
  lua_call(L, 1, 1);
  if (lua_getfield(L, -1, "plugin") != LUA_TLIGHTUSERDATA) return luaL_error(L, "not a plugin");
  return 1;
}

static tensa_status load_plugin(void *context, const char *feature, const void **out) {
  lua_State *L = context;
  lua_pushcfunction(L, require_plugin);
  lua_pushlightuserdata(L, (void *)feature);
  tensa_status status = TENSA_OK;
  if (lua_pcall(L, 1, 1, 0) != LUA_OK) {
    const char *cause = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "interrupted";
    status = TENSA_FAIL(strstr(cause, "not enough memory") ? TENSA_NO_MEMORY : TENSA_FILE_ERROR,
                        "%s", cause);
  }
  *out = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return status;
}

plugin_loader plugins_of(lua_State *L) { return (plugin_loader){load_plugin, L}; }

int export_plugin(lua_State *L, const void *plugin) {
  lua_pushlightuserdata(L, (void *)plugin);
  lua_setfield(L, -2, "plugin");
  return 1;
}
