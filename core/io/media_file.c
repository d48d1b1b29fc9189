#include "io/media_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/integers.h"
#include "io/stream.h"

static const int64_t LONGEST_PIPE = (int64_t)1 << 32; // all that a streamed WAV can hold

static tensa_status reserve(media_file *file, int64_t capacity) {
  uint8_t *grown = realloc(file->owned, (size_t)capacity);
  if (!grown)
    return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for %" PRId64 " bytes of it", capacity);
  file->bytes = file->owned = grown;
  return TENSA_OK;
}

static tensa_status read_more(FILE *pipe, int64_t capacity, media_file *file) {
  TENSA_TRY(reserve(file, capacity));
  file->size += (int64_t)fread(file->owned + file->size, 1, (size_t)(capacity - file->size), pipe);
  return ferror(pipe) ? BAD_FILE("%s", strerror(errno)) : TENSA_OK;
}

// It may never end, so its first bytes must be recognised.
static tensa_status read_pipe(FILE *pipe, const format_set *expected, media_file *file) {
  format_set known = {expected->members & ~(unsigned)FORMAT_UNKNOWN, expected->description};
  media_format format;
  TENSA_TRY(read_more(pipe, FORMAT_HEAD_SIZE, file));
  TENSA_TRY(media_expect_format(file, &known, &format));
  while (!feof(pipe)) {
    if (file->size > LONGEST_PIPE) return BAD_FILE("the stream goes on for more than 4 GiB");
    TENSA_TRY(read_more(pipe, smaller(2 * file->size, LONGEST_PIPE + 1), file));
  }
  return TENSA_OK;
}

tensa_status open_media_file(const char *path, const format_set *expected, media_file *out) {
  *out = (media_file){0};
  TENSA_TRY(open_stream(path, false, &out->stream));
  struct stat about;
  if (fstat(fileno(out->stream), &about) != 0) return BAD_FILE("%s", strerror(errno));
  out->is_pipe = S_ISFIFO(about.st_mode);
  if (!out->is_pipe) {
    media_format format;
    out->size = about.st_size;
    return media_expect_format(out, expected, &format);
  }
  FILE *pipe = out->stream;
  out->stream = NULL;
  tensa_status status = read_pipe(pipe, expected, out);
  fclose(pipe);
  return status;
}

tensa_status close_media_file(media_file *file, const char *path, tensa_status decoding) {
  if (file->stream) fclose(file->stream);
  free(file->owned);
  if (file->error) decoding = BAD_FILE("%s", strerror(file->error));
  // TENSA_NO_MEMORY invites another try, for which a pipe's bytes are gone.
  if (file->is_pipe && decoding == TENSA_NO_MEMORY) decoding = TENSA_FILE_ERROR;
  return with_path(path, decoding);
}

static int64_t read_stream(media_file *file, int64_t at, void *to, int64_t count) {
  bool is_there = at == file->stream_position || fseeko(file->stream, at, SEEK_SET) == 0;
  count = is_there ? (int64_t)fread(to, 1, (size_t)count, file->stream) : 0;
  if (!is_there || ferror(file->stream)) file->error = errno;
  file->stream_position = at + count;
  return count;
}

int64_t media_read(media_file *file, void *to, int64_t count) {
  count = smaller(count, file->size - file->position);
  if (count <= 0) return 0;
  int64_t at = file->start + file->position;
  if (file->stream)
    count = read_stream(file, at, to, count);
  else
    memcpy(to, file->bytes + at, (size_t)count);
  file->position += count;
  return count;
}

int64_t media_seek(media_file *file, int64_t offset, int whence) {
  int64_t origin = whence == SEEK_END ? file->size : 0, target;
  if (whence == SEEK_CUR) origin = file->position;
  if (__builtin_add_overflow(origin, offset, &target) || target < 0) return -1;
  return file->position = target;
}

byte_span media_peek(media_file *file, int64_t at, void *buffer, int64_t count) {
  int64_t position = file->position;
  file->position = at;
  count = media_read(file, buffer, count);
  file->position = position;
  return (byte_span){buffer, (size_t)count};
}

void media_narrow(media_file *file, int64_t at, int64_t size) {
  at = smaller(at, file->size);
  file->start += at;
  file->size = smaller(size, file->size - at);
  file->position = 0;
}

tensa_status media_read_whole(media_file *file, byte_span *out) {
  if (file->stream) {
    TENSA_TRY(reserve(file, file->size + 1));
    *out = media_peek(file, 0, file->owned, file->size);
  } else {
    *out = (byte_span){file->bytes + file->start, (size_t)file->size};
  }
  return TENSA_OK;
}

tensa_status media_expect_format(media_file *file, const format_set *expected, media_format *out) {
  uint8_t head[FORMAT_HEAD_SIZE];
  return expect_format(media_peek(file, 0, head, sizeof head), expected, out);
}
