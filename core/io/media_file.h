// A whole media file in memory.
#ifndef TENSA_IO_MEDIA_FILE_H
#define TENSA_IO_MEDIA_FILE_H

#include "io/signatures.h"

typedef struct {
  uint8_t *data; // the caller frees it, whatever the status
  size_t size;
  bool is_pipe;
} media_file;

// Reads only the first bytes of a file in another format. Pipes work too.
tensa_status read_media_file(const char *path, const format_set *expected, media_file *out);

// TENSA_NO_MEMORY invites another try, for which a pipe's bytes are gone.
static inline tensa_status final_for_pipe(const media_file *file, tensa_status status) {
  return file->is_pipe && status == TENSA_NO_MEMORY ? TENSA_FILE_ERROR : status;
}

static inline tensa_status with_path(const char *path, tensa_status status) {
  return status == TENSA_OK ? status : TENSA_FAIL(status, "%s: %s", path, tensa_last_error());
}

#endif
