#include "io/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tensa/worker.h"

enum { WRITER_WAIT_MILLISECONDS = 500 }; // for a writer that was started at the same time

static tensa_status refuse(int code, const char *cause) {
  tensa_set_error("%s", cause ? cause : strerror(code));
  errno = code;
  return code == ENOMEM ? TENSA_NO_MEMORY : TENSA_FILE_ERROR;
}

// A silent pipe reads as ended if it has no writer, and fails with EAGAIN if it has a slow one.
static bool has_writer(FILE *pipe) {
  struct pollfd waiting = {.fd = fileno(pipe), .events = POLLIN};
  if (poll(&waiting, 1, WRITER_WAIT_MILLISECONDS) > 0) return true;
  ungetc(getc(pipe), pipe);
  bool has_ended = feof(pipe);
  clearerr(pipe);
  return !has_ended;
}

static tensa_status prepare(FILE *stream, bool takes_devices) {
  struct stat facts;
  if (fstat(fileno(stream), &facts) != 0) return refuse(errno, NULL);
  if (S_ISDIR(facts.st_mode)) return refuse(EISDIR, NULL);
  bool is_pipe = S_ISFIFO(facts.st_mode);
  if (!is_pipe && !S_ISREG(facts.st_mode) && !takes_devices)
    return refuse(EINVAL, "it is a device, not a file or a pipe");
  if (is_pipe && !has_writer(stream)) return refuse(EPIPE, "it is a pipe that nothing writes to");
  return fcntl(fileno(stream), F_SETFL, 0) == 0 ? TENSA_OK : refuse(errno, NULL);
}

tensa_status open_stream(const char *path, bool takes_devices, FILE **out) {
  if (tensa_hooks()->note_read) tensa_hooks()->note_read(path);
  // Without O_NONBLOCK, opening a pipe would wait for a writer for ever.
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
  *out = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
  tensa_status status = *out ? prepare(*out, takes_devices) : refuse(errno, NULL);
  if (status == TENSA_OK || descriptor < 0) return status;
  int code = errno;
  *out ? fclose(*out) : close(descriptor);
  *out = NULL;
  errno = code;
  return status;
}
