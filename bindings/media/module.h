// What the image and audio modules share.
#ifndef TENSA_BINDINGS_MEDIA_MODULE_H
#define TENSA_BINDINGS_MEDIA_MODULE_H

#include "support/arguments.h"

static inline int64_t positive_option(lua_State *L, int options, const char *name,
                                      int64_t otherwise) {
  if (!push_option(L, options, name)) return otherwise;
  int64_t value = check_integer(L, -1, name);
  if (value < 1) raise_expected(L, -1, name, "positive");
  lua_pop(L, 1);
  return value;
}

static inline int open_media_module(lua_State *L, const binding *functions) {
  lua_getglobal(L, "require");
  lua_pushliteral(L, "tensa.internal.core");
  lua_call(L, 1, 0);
  lua_newtable(L);
  set_bindings(L, functions);
  return 1;
}

#endif
