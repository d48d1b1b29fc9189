// Layout classes: what a kernel for large tensors has compiled in.
#ifndef TENSA_BACKEND_OPENCL_CLASSES_H
#define TENSA_BACKEND_OPENCL_CLASSES_H

#include "backend/opencl/programs.h"

enum { LONGEST_CELL = 4 };

// Whether the loop is long enough to repay a program of its own. Shorter ones share one for all
// layouts.
bool deserves_layout_class(const strided_loop *loop);

// Notes the short strides along the loop's last `axes` axes.
void note_known_strides(const strided_loop *loop, int axes, kernel_traits *traits);

// The size of the axis that is `depth` before the last one; 1 if there is none.
static inline int64_t inner_size(const strided_loop *loop, int depth) {
  return depth < loop->shape.ndim ? loop->shape.size[loop->shape.ndim - 1 - depth] : 1;
}

#endif
