// The plugin with which image.load reads AVIF.
#include "codecs/image/codec.h"
#include "support/plugins.h"

__attribute__((visibility("default"))) int luaopen_tensa_internal_avif_file(lua_State *L);

int luaopen_tensa_internal_avif_file(lua_State *L) {
  static image_decoder *const decoder = decode_avif;
  lua_newtable(L);
  return export_plugin(L, (const void *)&decoder);
}
