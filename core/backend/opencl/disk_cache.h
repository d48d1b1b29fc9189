// Bytes kept between processes under a text key. Any failure is only a miss.
#ifndef TENSA_BACKEND_OPENCL_DISK_CACHE_H
#define TENSA_BACKEND_OPENCL_DISK_CACHE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  unsigned char *bytes;
  size_t size;
} cache_value;

// True only for a whole entry with exactly this key. The caller frees the bytes.
bool disk_cache_load(const char *key, cache_value *out);

// Replaces the entry all at once, and drops the least recently used ones beyond the size limit.
bool disk_cache_store(const char *key, const cache_value *value);

#endif
