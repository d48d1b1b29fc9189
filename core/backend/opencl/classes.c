#include "backend/opencl/classes.h"

#include <stdlib.h>

#include "base/integers.h"

static int64_t least_elements = 1 << 17;

// Lets tests reach every class with tensors that a simulator can get through.
static void read_least_elements(void) {
  const char *text = getenv("TENSA_INTERNAL_CLASSES_FROM");
  if (text) least_elements = strtoll(text, NULL, 10);
}

bool deserves_layout_class(const strided_loop *loop) {
  static pthread_once_t read = PTHREAD_ONCE_INIT;
  pthread_once(&read, read_least_elements);
  return tensa_element_count(&loop->shape) >= least_elements;
}

void note_known_strides(const strided_loop *loop, int axes, kernel_traits *traits) {
  for (int i = 0; i < loop->count; i++) {
    for (int depth = 0; depth < KNOWN_AXES; depth++) {
      int64_t stride = depth < smaller(axes, loop->shape.ndim)
                           ? loop->operands[i].strides[loop->shape.ndim - 1 - depth]
                           : UNKNOWN_STRIDE;
      traits->known_strides[i][depth] =
          (int8_t)(magnitude(stride) <= LONGEST_CELL ? stride : UNKNOWN_STRIDE);
    }
  }
}
