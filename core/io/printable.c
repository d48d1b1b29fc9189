#include "io/printable.h"

#include <stdio.h>
#include <string.h>

#include "io/utf8.h"

// The bytes of the character at the start, or 0 if it must be escaped.
static size_t visible_length(const char *bytes, size_t length) {
  uint32_t code = 0;
  size_t count = utf8_decode(bytes, length, &code);
  return code < ' ' || (code >= 0x7f && code < 0xa0) ? 0 : count;
}

printable_text printable(const char *bytes, size_t length) {
  printable_text out = {{0}};
  char *to = out.text;
  const char *end = bytes + length, *full = out.text + sizeof out.text - sizeof "\\xNN...";
  while (bytes < end && to <= full) {
    size_t count = visible_length(bytes, (size_t)(end - bytes));
    to += count ? sprintf(to, "%.*s", (int)count, bytes) : sprintf(to, "\\x%02x", (uint8_t)*bytes);
    bytes += count ? count : 1;
  }
  if (bytes < end) memcpy(to, "...", sizeof "...");
  return out;
}

printable_text printable_string(const char *text) { return printable(text, strlen(text)); }
