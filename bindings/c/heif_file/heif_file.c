// The plugin with which image.load reads HEIC.
#include "codecs/image/codec.h"
#include "support/plugins.h"

__attribute__((visibility("default"))) int luaopen_tensa_internal_heif_file(lua_State *L);

int luaopen_tensa_internal_heif_file(lua_State *L) {
  static image_decoder *const decoder = decode_heif;
  lua_newtable(L);
  return export_plugin(L, (const void *)&decoder);
}
