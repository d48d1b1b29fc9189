#include "io/printable.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// The bytes of the character at the start, or 0 if it must be escaped. The C library's functions
// would answer by the host's locale.
static size_t visible_length(const uint8_t *bytes, size_t length) {
  if (bytes[0] < 0x80) return bytes[0] >= ' ' && bytes[0] != 0x7f;
  size_t count = (size_t)__builtin_clz(~((uint32_t)bytes[0] << 24));
  if (count < 2 || count > 4 || count > length) return 0;
  uint32_t code = bytes[0] & (0x7fU >> count);
  for (size_t i = 1; i < count; i++) {
    if (bytes[i] >> 6 != 2) return 0;
    code = code << 6 | (bytes[i] & 0x3f);
  }
  static const uint32_t lowest[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000}; // 0x80-0x9f: controls
  bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= lowest[count] && code <= 0x10ffff && !is_surrogate ? count : 0;
}

printable_text printable(const char *bytes, size_t length) {
  printable_text out = {{0}};
  char *to = out.text;
  const char *end = bytes + length, *full = out.text + sizeof out.text - sizeof "\\xNN...";
  while (bytes < end && to <= full) {
    size_t count = visible_length((const uint8_t *)bytes, (size_t)(end - bytes));
    to += count ? sprintf(to, "%.*s", (int)count, bytes) : sprintf(to, "\\x%02x", (uint8_t)*bytes);
    bytes += count ? count : 1;
  }
  if (bytes < end) memcpy(to, "...", sizeof "...");
  return out;
}

printable_text printable_string(const char *text) { return printable(text, strlen(text)); }
