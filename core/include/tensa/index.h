// Slicing, in Lua's, Python's and TensorFlow's spelling.
#ifndef TENSA_INDEX_H
#define TENSA_INDEX_H

#include "tensa/view.h"

#pragma GCC visibility push(default)

typedef enum {
  TENSA_ENTRY_POSITION,
  TENSA_ENTRY_RANGE,
  TENSA_ENTRY_ELLIPSIS,
  TENSA_ENTRY_NEW_AXIS,
} tensa_entry_kind;

typedef struct {
  tensa_entry_kind kind;
  bool has_first, has_last; // a missing bound runs to that end of the axis
  int64_t first, last, step;
} tensa_index_entry;

// Enough to drop every axis, add as many, and hold an ellipsis.
enum { TENSA_MAX_INDEX_ENTRIES = 2 * TENSA_MAX_RANK + 1 };

// From one, a range includes `last`, as in Lua. From zero it stops before it, as in Python.
typedef struct {
  tensa_origin origin;
  int count;
  tensa_index_entry entries[TENSA_MAX_INDEX_ENTRIES];
} tensa_index;

// Turns a caller's position on an axis of `size` elements into one from 0.
tensa_status tensa_resolve_position(int64_t position, tensa_origin origin, int axis, int64_t size,
                                    int64_t *out);

// In place, like the functions of view.h.
tensa_status tensa_slice(tensa_tensor *view, const tensa_index *index);

// Parses Python's basic indexing, such as "::2, ..., None, -1".
tensa_status tensa_parse_python_index(const char *text, size_t length, tensa_index *out);

// The arguments of TensorFlow's StridedSlice.
typedef struct {
  int count;
  int64_t begin[TENSA_MAX_INDEX_ENTRIES];
  int64_t end[TENSA_MAX_INDEX_ENTRIES];
  int64_t strides[TENSA_MAX_INDEX_ENTRIES];
  uint64_t begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask;
} tensa_strided_slice;

tensa_status tensa_index_from_strided_slice(const tensa_strided_slice *slice, tensa_index *out);

#pragma GCC visibility pop
#endif
