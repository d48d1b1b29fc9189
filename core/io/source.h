// Bytes to be read in order, from a file or from a member of an archive.
//
// Throughout io/, messages give the cause and the caller adds the path.
#ifndef TENSA_IO_SOURCE_H
#define TENSA_IO_SOURCE_H

#include <stdint.h>

#include "tensa/status.h"

typedef struct byte_source byte_source;
struct byte_source {
  tensa_status (*read)(const byte_source *source, void *bytes, int64_t length);
  void *context;
  int64_t position, size;
};

static inline int64_t source_remaining(const byte_source *source) {
  return source->size - source->position;
}

// Fails unless `length` more bytes are there. `what` names them in the message.
tensa_status source_expect(const byte_source *source, int64_t length, const char *what);
tensa_status source_read(byte_source *source, void *bytes, int64_t length, const char *what);

// Allocates only once the length has passed both the limit and the source's size. Free the result.
tensa_status source_read_header(byte_source *source, uint32_t length, int64_t limit, char **out);

// Opens a regular file. The descriptor is -1 on failure.
tensa_status open_for_reading(const char *path, int *descriptor, int64_t *size);

// The descriptor must outlive the source.
byte_source file_source(int *descriptor, int64_t position, int64_t size);

#endif
