#include "io/media_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "io/stream.h"

static const size_t LONGEST_PIPE = (size_t)1 << 32; // all that a streamed WAV can hold

static tensa_status read_up_to(FILE *stream, size_t capacity, media_file *file) {
  uint8_t *grown = realloc(file->data, capacity);
  if (!grown) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for %zu bytes of it", capacity);
  file->data = grown;
  file->size += fread(file->data + file->size, 1, capacity - file->size, stream);
  return ferror(stream) ? BAD_FILE("%s", strerror(errno)) : TENSA_OK;
}

static tensa_status read_stream(FILE *stream, const format_set *expected, media_file *file) {
  struct stat about;
  if (fstat(fileno(stream), &about) != 0) return BAD_FILE("%s", strerror(errno));
  file->is_pipe = S_ISFIFO(about.st_mode);
  media_format format;
  TENSA_TRY(read_up_to(stream, FORMAT_HEAD_SIZE, file));
  TENSA_TRY(expect_format((byte_span){file->data, file->size}, expected, &format));
  // Asking for one byte too many finds the end in the same read. A pipe has no stated size.
  size_t stated = (size_t)about.st_size;
  while (!feof(stream)) {
    size_t wanted = stated >= file->size ? stated : 2 * file->size;
    if (stated < file->size && wanted > LONGEST_PIPE) wanted = LONGEST_PIPE;
    if (wanted < file->size) return BAD_FILE("the stream goes on for more than 4 GiB");
    TENSA_TRY(read_up_to(stream, wanted + 1, file));
  }
  return TENSA_OK;
}

tensa_status read_media_file(const char *path, const format_set *expected, media_file *out) {
  *out = (media_file){0};
  FILE *stream = NULL;
  TENSA_TRY(open_stream(path, false, &stream));
  tensa_status status = read_stream(stream, expected, out);
  fclose(stream);
  return status;
}
