// Code points to and from UTF-8. The C library's functions would go by the host's locale.
#ifndef TENSA_IO_UTF8_H
#define TENSA_IO_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LAST_CODE_POINT = 0x10ffff };

// The bytes of the character that the text starts with, or 0 if it is not valid. `length` is not 0.
static inline size_t utf8_decode(const char *text, size_t length, uint32_t *code) {
  const uint8_t *bytes = (const uint8_t *)text;
  *code = bytes[0];
  if (*code < 0x80) return 1;
  size_t count = (size_t)__builtin_clz(~(*code << 24));
  if (count < 2 || count > 4 || count > length) return 0;
  *code &= 0x7fU >> count;
  for (size_t i = 1; i < count; i++) {
    if (bytes[i] >> 6 != 2) return 0;
    *code = *code << 6 | (bytes[i] & 0x3f);
  }
  static const uint32_t lowest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
  return *code >= lowest[count] && *code <= LAST_CODE_POINT && !is_surrogate ? count : 0;
}

// Returns how many bytes it wrote: at most 4.
static inline size_t utf8_encode(uint32_t code, char *text) {
  size_t count = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (size_t i = count - 1; i > 0; i--, code >>= 6) text[i] = (char)(0x80 | (code & 0x3f));
  text[0] = (char)(count == 1 ? code : 0xff00 >> count | code);
  return count;
}

// The number of characters, or -1 if the text is not valid.
static inline int64_t utf8_length(const char *text, size_t length) {
  int64_t characters = 0;
  uint32_t code = 0;
  for (size_t at = 0, count = 0; at < length; at += count, characters++) {
    count = utf8_decode(text + at, length - at, &code);
    if (count == 0) return -1;
  }
  return characters;
}

#endif
