// The elements of a string tensor: any bytes, which never change.
//
// Any thread may assign to a tensor that it can see, and that frees the strings it replaces. So
// these functions are for the elements of a tensor that only the caller has: a new one, or a clone.
#ifndef TENSA_STRINGS_H
#define TENSA_STRINGS_H

#include "tensa/tensor.h"

#pragma GCC visibility push(default)

enum { TENSA_LONGEST_INLINE = 14, TENSA_SHARED_STRING = 0xff };

// A short string lies in the element, and a longer one is shared between its copies and counts
// them. A zeroed element is "".
typedef union {
  struct {
    char bytes[TENSA_LONGEST_INLINE + 1];
    uint8_t length; // or TENSA_SHARED_STRING
  } inside;
  struct {
    char *bytes;
    uint64_t length : 56;
  } shared;
} tensa_string;

static inline bool tensa_string_is_shared(const tensa_string *element) {
  return element->inside.length == TENSA_SHARED_STRING;
}

// A zero byte follows them.
static inline const char *tensa_string_bytes(const tensa_string *element) {
  return tensa_string_is_shared(element) ? element->shared.bytes : element->inside.bytes;
}

static inline size_t tensa_string_length(const tensa_string *element) {
  return tensa_string_is_shared(element) ? (size_t)element->shared.length : element->inside.length;
}

// Replaces the element by a copy of the bytes.
tensa_status tensa_string_store(tensa_string *element, const char *bytes, size_t length);

// The exception, which takes any string tensor. Returns the length of the element at `offset`, and
// copies its bytes if they fit.
size_t tensa_get_string(const tensa_tensor *tensor, int64_t offset, char *bytes, size_t capacity);

#pragma GCC visibility pop
#endif
