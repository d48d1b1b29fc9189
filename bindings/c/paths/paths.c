// The module tensa.internal.paths: what a folder holds, and whether two paths lead to one file.
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "support/arguments.h"

#define LISTING_TYPE "tensa.listing"

static int close_listing(lua_State *L) {
  DIR **listing = luaL_checkudata(L, 1, LISTING_TYPE);
  if (*listing) closedir(*listing);
  *listing = NULL;
  return 0;
}

// The names in a folder, in no order.
static int list(lua_State *L) {
  const char *folder = check_text(L, 1, "the folder");
  DIR **listing = lua_newuserdatauv(L, sizeof(DIR *), 0);
  *listing = NULL;
  luaL_setmetatable(L, LISTING_TYPE);
  lua_toclose(L, -1);
  *listing = opendir(folder);
  if (!*listing) raise_error(L, "cannot list the folder: %s", strerror(errno));
  lua_newtable(L);
  lua_Integer count = 0;
  for (const struct dirent *entry = readdir(*listing); entry; entry = readdir(*listing)) {
    lua_pushstring(L, entry->d_name);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

// Text that is the same for every path to a file, through links too. Nil if there is no such file.
static int identity(lua_State *L) {
  struct stat facts;
  if (stat(check_text(L, 1, "the path"), &facts) != 0) return lua_pushnil(L), 1;
  lua_pushfstring(L, "%I:%I", (lua_Integer)facts.st_dev, (lua_Integer)facts.st_ino);
  return 1;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_paths(lua_State *L);

int luaopen_tensa_internal_paths(lua_State *L) {
  static const binding listing_methods[] = {{"close", close_listing, 0}, {0}};
  static const binding functions[] = {{"list", list, 0}, {"identity", identity, 0}, {0}};
  define_handle(L, LISTING_TYPE, listing_methods);
  return open_private_module(L, functions);
}
