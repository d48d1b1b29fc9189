// The module tensa.internal.sha256, which needs libmd: a function that starts a digest.
#include <sha2.h>

#include "support/binding.h"

#define DIGEST_TYPE "tensa.digest"

static int start(lua_State *L) {
  SHA256Init(lua_newuserdatauv(L, sizeof(SHA2_CTX), 0));
  luaL_setmetatable(L, DIGEST_TYPE);
  return 1;
}

// Returns the digest, for chaining.
static int add(lua_State *L) {
  size_t length = 0;
  const char *bytes = luaL_checklstring(L, 2, &length);
  SHA256Update(luaL_checkudata(L, 1, DIGEST_TYPE), (const uint8_t *)bytes, length);
  lua_settop(L, 1);
  return 1;
}

static int hex(lua_State *L) {
  SHA2_CTX copy = *(SHA2_CTX *)luaL_checkudata(L, 1, DIGEST_TYPE);
  char text[SHA256_DIGEST_STRING_LENGTH];
  lua_pushstring(L, SHA256End(&copy, text));
  return 1;
}

static const luaL_Reg methods[] = {{"add", add}, {"hex", hex}, {0}};

__attribute__((visibility("default"))) int luaopen_tensa_internal_sha256(lua_State *L);

int luaopen_tensa_internal_sha256(lua_State *L) {
  luaL_newmetatable(L, DIGEST_TYPE);
  luaL_newlib(L, methods);
  lua_setfield(L, -2, "__index");
  lua_pushcfunction(L, start);
  return 1;
}
