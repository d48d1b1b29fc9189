// One pass of a resize, as a backend receives it.
#ifndef TENSA_BACKEND_RESIZE_PASS_H
#define TENSA_BACKEND_RESIZE_PASS_H

#include "formulas/dialect.h"
#include "tensa/tensor.h"

#include "formulas/resize.inc"

// `in` and `out` are {count, height, width, channels}, with each row packed, and differ only in
// height or only in width. The table of taps is row-major and fills its storage.
struct resize_pass {
  resize_formula formula;
  bool is_vertical;
  const tensa_tensor *in, *taps, *out;
};

#endif
