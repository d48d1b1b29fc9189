// Operations on each line of elements along one axis.
#ifndef TENSA_ALONG_AXIS_H
#define TENSA_ALONG_AXIS_H

#include "tensa/view.h"

#pragma GCC visibility push(default)

tensa_status tensa_cumsum(const tensa_tensor *tensor, int64_t axis, tensa_origin origin,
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

#pragma GCC visibility pop
#endif
