#include "tensa/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Room for a long path and a few shapes.
enum { MESSAGE_CAPACITY = 6144 };

static _Thread_local char last_error[MESSAGE_CAPACITY];

const char *tensa_last_error(void) { return last_error; }

void tensa_set_error(const char *format, ...) {
  char message[MESSAGE_CAPACITY]; // apart from last_error, which may be among the arguments
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  memcpy(last_error, message, strlen(message) + 1);
}
