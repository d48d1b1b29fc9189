#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tensa/worker.h"

tensa_status source_expect(const byte_source *source, int64_t length, const char *what) {
  if (length <= source_remaining(source)) return TENSA_OK;
  return TENSA_FAIL(TENSA_FILE_ERROR,
                    "truncated: %s needs %" PRId64 " bytes, but only %" PRId64 " are left", what,
                    length, source_remaining(source));
}

tensa_status source_read(byte_source *source, void *bytes, int64_t length, const char *what) {
  TENSA_TRY(source_expect(source, length, what));
  TENSA_TRY(source->read(source, bytes, length));
  source->position += length;
  return TENSA_OK;
}

tensa_status source_read_header(byte_source *source, uint32_t length, int64_t limit, char **out) {
  *out = NULL;
  TENSA_TRY(source_expect(source, length, "the header"));
  if (length > limit)
    return TENSA_FAIL(TENSA_FILE_ERROR,
                      "the header has %" PRIu32 " bytes, more than max_header_bytes (%" PRId64 ")",
                      length, limit);
  *out = malloc((size_t)length + 1);
  if (!*out) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for the header");
  return source_read(source, *out, length, "the header");
}

static tensa_status cannot_read(const char *cause) {
  return TENSA_FAIL(TENSA_FILE_ERROR, "cannot read: %s", cause);
}

static tensa_status measure(int descriptor, int64_t *size) {
  struct stat facts;
  if (fstat(descriptor, &facts) != 0) return cannot_read(strerror(errno));
  if (S_ISDIR(facts.st_mode)) return cannot_read("it is a folder");
  if (!S_ISREG(facts.st_mode)) return cannot_read("it is not a regular file");
  *size = facts.st_size;
  return TENSA_OK;
}

tensa_status open_for_reading(const char *path, int *descriptor, int64_t *size) {
  if (tensa_hooks()->note_read) tensa_hooks()->note_read(path);
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  *descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
  if (*descriptor < 0) return cannot_read(strerror(errno));
  tensa_status status = measure(*descriptor, size);
  if (status == TENSA_OK) return TENSA_OK;
  close(*descriptor);
  *descriptor = -1;
  return status;
}

static tensa_status read_file(const byte_source *source, void *bytes, int64_t length) {
  const int *descriptor = source->context;
  for (int64_t done = 0; done < length;) {
    ssize_t count =
        pread(*descriptor, (char *)bytes + done, (size_t)(length - done), source->position + done);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return cannot_read(strerror(errno));
    if (count == 0) return cannot_read("the file was truncated after it was opened");
    done += count;
  }
  return TENSA_OK;
}

byte_source file_source(int *descriptor, int64_t position, int64_t size) {
  return (byte_source){read_file, descriptor, position, size};
}
