// The module tensa.internal.signatures: what a file is, from its first `head_size` bytes.
#include "io/signatures.h"

#include "support/arguments.h"

// Gives a description, such as "a HEIC image", and "image", "audio", "video" or nil.
static int identify(lua_State *L) {
  static const char *const media[] = {
      [MEDIUM_IMAGE] = "image", [MEDIUM_AUDIO] = "audio", [MEDIUM_VIDEO] = "video"};
  byte_span bytes = {0};
  bytes.data = (const uint8_t *)luaL_checklstring(L, 1, &bytes.size);
  file_identity found = identify_file(bytes);
  lua_pushstring(L, found.description);
  lua_pushstring(L, media[found.medium]);
  return 2;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_signatures(lua_State *L);

int luaopen_tensa_internal_signatures(lua_State *L) {
  static const binding functions[] = {{"identify", identify, 0}, {0}};
  open_private_module(L, functions);
  lua_pushinteger(L, FORMAT_HEAD_SIZE);
  lua_setfield(L, -2, "head_size");
  return 1;
}
