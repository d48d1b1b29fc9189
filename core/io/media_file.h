// A media file that a decoder can read anywhere: on the disk, or in memory.
#ifndef TENSA_IO_MEDIA_FILE_H
#define TENSA_IO_MEDIA_FILE_H

#include <stdio.h>

#include "io/signatures.h"

typedef struct {
  FILE *stream;         // NULL if `bytes` has the whole file
  const uint8_t *bytes; // `owned`, or the caller's
  uint8_t *owned;
  int64_t start, size; // of the part that is read; positions count from `start`
  int64_t position, stream_position;
  bool is_pipe;
  int error; // errno after a read failed, which a decoder takes for the end
} media_file;

// Reads only the first bytes of a file in another format. A pipe is read whole. Close the result
// whatever the status.
tensa_status open_media_file(const char *path, const format_set *expected, media_file *out);

// Gives the outcome of decoding the file, with the path in the message.
tensa_status close_media_file(media_file *file, const char *path, tensa_status decoding);

static inline media_file media_in_memory(const void *bytes, size_t size) {
  return (media_file){.bytes = bytes, .size = (int64_t)size};
}

// Like read and lseek.
int64_t media_read(media_file *file, void *to, int64_t count);
int64_t media_seek(media_file *file, int64_t offset, int whence);

// As many of the `count` bytes from `at` on as there are.
byte_span media_peek(media_file *file, int64_t at, void *buffer, int64_t count);

// Leaves only the `size` bytes from `at` on, or as many as there are.
void media_narrow(media_file *file, int64_t at, int64_t size);

tensa_status media_read_whole(media_file *file, byte_span *out);
tensa_status media_expect_format(media_file *file, const format_set *expected, media_format *out);

static inline tensa_status with_path(const char *path, tensa_status status) {
  return status == TENSA_OK ? status : TENSA_FAIL(status, "%s: %s", path, tensa_last_error());
}

#endif
