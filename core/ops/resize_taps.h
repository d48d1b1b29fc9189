// The tables of taps that core/formulas/resize.inc describes. Every device reads the same ones.
#ifndef TENSA_OPS_RESIZE_TAPS_H
#define TENSA_OPS_RESIZE_TAPS_H

#include "tensa/resize.h"

// An axis goes from `from` lines to `to`, of which `count` are wanted, starting at `first`.
typedef struct {
  bool is_vertical;
  int64_t from, to, first, count;
} resized_axis;

typedef struct {
  int64_t first, count;
} line_range;

// Makes a CPU tensor, with weights for uint8 pixels or else for float32. Its positions count from
// the first of the input lines that are `needed`.
tensa_status make_taps(const resized_axis *axis, const tensa_resizing *how, bool is_fixed_point,
                       tensa_tensor *out, line_range *needed);

#endif
