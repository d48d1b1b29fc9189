// The tables of taps that core/formulas/resize.inc describes. Every device reads the same ones.
#ifndef TENSA_OPS_RESIZE_TAPS_H
#define TENSA_OPS_RESIZE_TAPS_H

#include "ops/resize_conventions.h"

typedef struct {
  int64_t first, count;
} line_range;

// Makes a CPU tensor, whose positions count from the first of the input lines that are `needed`.
tensa_status make_taps(const resized_axis *axis, const tensa_resizing *how, tensa_tensor *out,
                       line_range *needed);

#endif
