// Looking into bytes that came from a file, without running past their end.
#ifndef TENSA_IO_BYTES_H
#define TENSA_IO_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "tensa/status.h"

typedef struct {
  const uint8_t *data;
  size_t size;
} byte_span;

// What follows the first `count` bytes, which may be nothing.
static inline byte_span bytes_after(byte_span bytes, size_t count) {
  if (count > bytes.size) count = bytes.size;
  return (byte_span){bytes.data + count, bytes.size - count};
}

static inline bool has_bytes_at(byte_span bytes, size_t at, const char *expected, size_t size) {
  byte_span rest = bytes_after(bytes, at);
  return rest.size >= size && memcmp(rest.data, expected, size) == 0;
}

// The literal may hold zero bytes.
#define HAS_AT(bytes, at, literal) has_bytes_at(bytes, at, literal, sizeof(literal) - 1)

// Bytes past the end read as zero.
static inline uint64_t unsigned_at(byte_span bytes, size_t at, size_t width, bool big_endian) {
  uint64_t value = 0;
  for (size_t i = 0; i < width; i++) {
    size_t position = at + (big_endian ? i : width - 1 - i);
    value = value << 8 | (position < bytes.size ? bytes.data[position] : 0);
  }
  return value;
}

#define BAD_FILE(...) TENSA_FAIL(TENSA_FILE_ERROR, __VA_ARGS__)
#define OUT_OF_MEMORY() TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory")

#endif
