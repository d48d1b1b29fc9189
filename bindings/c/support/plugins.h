// Plugins are Lua C modules that the decoders in core ask for.
#ifndef TENSA_BINDINGS_SUPPORT_PLUGINS_H
#define TENSA_BINDINGS_SUPPORT_PLUGINS_H

#include "io/plugins.h"
#include "support/binding.h"

// Loading raises no error, but it runs Lua code.
plugin_loader plugins_of(lua_State *L);

// Sets what the module on top of the stack exports.
int export_plugin(lua_State *L, const void *plugin);

#endif
