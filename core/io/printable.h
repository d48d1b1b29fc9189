// A file's own text, made fit for a message.
#ifndef TENSA_IO_PRINTABLE_H
#define TENSA_IO_PRINTABLE_H

#include <stddef.h>

enum { PRINTABLE_CAPACITY = 256 };

typedef struct {
  char text[PRINTABLE_CAPACITY];
} printable_text;

// Writes control characters, which a terminal would obey, and whatever is not UTF-8 as \xNN. Long
// text is cut, and ends in "...".
printable_text printable(const char *bytes, size_t length);
printable_text printable_string(const char *text);

#endif
