// The arguments that the functions for images, audio and video share.
#ifndef TENSA_BINDINGS_SUPPORT_MEDIA_ARGUMENTS_H
#define TENSA_BINDINGS_SUPPORT_MEDIA_ARGUMENTS_H

#include <math.h>

#include "io/bytes.h"
#include "support/arguments.h"

static inline byte_span check_bytes(lua_State *L, int index) {
  if (lua_type(L, index) != LUA_TSTRING) raise_expected(L, index, "the bytes", "a string");
  byte_span bytes = {0};
  bytes.data = (const uint8_t *)lua_tolstring(L, index, &bytes.size);
  return bytes;
}

static inline void take_time_range(lua_State *L, int options, double *start, double *duration) {
  *start = number_option(L, options, "start", 0);
  *duration = number_option(L, options, "duration", INFINITY);
  if (!(*start >= 0 && isfinite(*start)))
    raise_error(L, "start must be finite and at least 0, got %f", *start);
  if (!(*duration > 0)) raise_error(L, "duration must be positive, got %f", *duration);
}

#endif
