// A hash for tables, file names and checksums: 64-bit FNV-1a.
#ifndef TENSA_BACKEND_OPENCL_HASH_H
#define TENSA_BACKEND_OPENCL_HASH_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t hash_bytes(const void *bytes, size_t length) {
  uint64_t hash = UINT64_C(0xcbf29ce484222325);
  for (size_t at = 0; at < length; at++)
    hash = (hash ^ ((const unsigned char *)bytes)[at]) * UINT64_C(0x100000001b3);
  return hash;
}

#endif
