// What a tensor's strides imply about its memory.
#ifndef TENSA_TENSOR_LAYOUT_H
#define TENSA_TENSOR_LAYOUT_H

#include "tensa/tensor.h"

// Gives `view` this shape with row-major strides.
void layout_row_major(tensa_tensor *view, const tensa_shape *shape);

// Gives `view` a shape of as many elements, if strides can express it. Otherwise returns false.
bool layout_reshape(tensa_tensor *view, const tensa_shape *shape);

// Shares the tensor in a shape of as many elements, if its last axis is then contiguous. Otherwise
// returns false, and leaves `out` without storage.
bool layout_view_as_lines(const tensa_tensor *tensor, const tensa_shape *shape, tensa_tensor *out);

// The lowest and highest offset that a non-empty layout reaches.
typedef struct {
  int64_t lowest, highest;
} offset_span;
offset_span layout_span(const tensa_shape *shape, const int64_t *strides, int64_t offset);

// Conservative: interleaved views count as overlapping.
bool layouts_may_overlap(const tensa_tensor *a, const tensa_tensor *b);

// True if both name the same elements in the same order.
bool layouts_identical(const tensa_tensor *a, const tensa_tensor *b);

#endif
