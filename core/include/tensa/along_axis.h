// Operations on each line of elements along one axis.
#ifndef TENSA_ALONG_AXIS_H
#define TENSA_ALONG_AXIS_H

#include "tensa/view.h"

#pragma GCC visibility push(default)

tensa_status tensa_cumsum(const tensa_tensor *tensor, int64_t axis, tensa_origin origin,
                          tensa_tensor *out);
tensa_status tensa_cumprod(const tensa_tensor *tensor, int64_t axis, tensa_origin origin,
                           tensa_tensor *out);
tensa_status tensa_softmax(const tensa_tensor *tensor, int64_t axis, tensa_origin origin,
                           tensa_tensor *out);

typedef struct {
  int64_t axis;
  tensa_origin origin; // of the axis and of the positions in the result
  bool descending;
  bool partial; // keep only the first `keep` of each line
  int64_t keep;
} tensa_ordering;

// Stable, with NaN largest. Either output may be NULL.
tensa_status tensa_sort(const tensa_tensor *tensor, const tensa_ordering *ordering,
                        tensa_tensor *values, tensa_tensor *positions);

// Where each value would be inserted into a sorted vector of its dtype: before its equals, or with
// `right` after them.
tensa_status tensa_searchsorted(const tensa_tensor *sorted, const tensa_tensor *values, bool right,
                                tensa_origin origin, tensa_tensor *out);

// How often each label from 0 occurs in a vector, or the float64 sum of its weights, if any.
tensa_status tensa_bincount(const tensa_tensor *labels, const tensa_tensor *weights,
                            int64_t least_length, tensa_tensor *out);

#pragma GCC visibility pop
#endif
