// How the core reports failure: a status, and a message kept per thread.
#ifndef TENSA_STATUS_H
#define TENSA_STATUS_H

#pragma GCC visibility push(default)

typedef enum {
  TENSA_OK,
  TENSA_INVALID,   // the arguments are wrong
  TENSA_NO_MEMORY, // worth retrying after releasing tensors
  TENSA_DEVICE_ERROR,
  TENSA_FILE_ERROR,
} tensa_status;

// Describes this thread's latest failure.
const char *tensa_last_error(void);

// The arguments may include tensa_last_error(), to add context to it.
void tensa_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define TENSA_FAIL(status, ...) (tensa_set_error(__VA_ARGS__), (status))
#define TENSA_REJECT(...) TENSA_FAIL(TENSA_INVALID, __VA_ARGS__)

// Returns from the calling function if `call` fails.
#define TENSA_TRY(call)                                                                            \
  do {                                                                                             \
    tensa_status tried = (call);                                                                   \
    if (tried != TENSA_OK) return tried;                                                           \
  } while (0)

#pragma GCC visibility pop
#endif
