// Who owns the bytes of string elements.
#ifndef TENSA_TENSOR_STRINGS_H
#define TENSA_TENSOR_STRINGS_H

#include "tensa/strings.h"

void string_copy(tensa_string *to, const tensa_string *from);
void strings_release(tensa_string *elements, int64_t count);

// Held around every use of strings that other threads can see. Without it, one thread could free
// the bytes of an element that another has begun to copy.
typedef enum { STRINGS_READ, STRINGS_WRITTEN } string_access;
void strings_lock(string_access access);
void strings_unlock(void);

#endif
