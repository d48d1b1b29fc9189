// Decoders whose libraries are large or optional live in modules of their own, which are loaded
// only once a file turns out to need them.
#ifndef TENSA_IO_PLUGINS_H
#define TENSA_IO_PLUGINS_H

#include "tensa/status.h"

typedef struct {
  // Gives what the module of a feature in core/features.cmake exports, or says what to install.
  tensa_status (*load)(void *context, const char *feature, const void **out);
  void *context;
} plugin_loader;

#endif
