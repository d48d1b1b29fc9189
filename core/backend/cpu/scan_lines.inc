// Running sums and products of the type T.
#include "formulas/running_sum.inc"

// Sums `width` neighbouring lines together, so that memory is read in order.
static inline void F(scan_lines)(T *values, int64_t length, int64_t stride, int64_t width) {
  F(running) sums[SCAN_WIDTH];
  for (int64_t line = 0; line < width; line++) sums[line] = (F(running)){values[line], 0};
  for (int64_t at = 1; at < length; at++) {
    T *row = values + at * stride;
    for (int64_t line = 0; line < width; line++) {
      sums[line] = F(accumulate)(sums[line], row[line], at);
      row[line] = F(total)(sums[line]);
    }
  }
}

static void F(scan_strips)(void *context, int64_t first, int64_t end) {
  const tensa_tensor *tensor = context;
  int64_t length = tensor->shape.size[1], inner = tensor->shape.size[2];
  int64_t strips = divide_up(inner, SCAN_WIDTH);
  for (int64_t strip = first; strip < end; strip++) {
    int64_t line = strip % strips * SCAN_WIDTH;
    T *values = (T *)tensa_host_data(tensor) + strip / strips * length * inner + line;
    if (inner == 1) // as constants, these keep the sum in registers
      F(scan_lines)(values, length, 1, 1);
    else
      F(scan_lines)(values, length, inner, smaller(SCAN_WIDTH, inner - line));
  }
}

static void F(multiply_lines)(void *context, int64_t first, int64_t end) {
  const tensa_tensor *tensor = context;
  int64_t length = tensor->shape.size[1], inner = tensor->shape.size[2];
  bool is_complex = tensa_dtypes[tensor->dtype].kind == TENSA_KIND_COMPLEX;
  int64_t row = inner * (is_complex ? 2 : 1), count = length * row;
  for (int64_t outer = first; outer < end; outer++) {
    T *values = (T *)tensa_host_data(tensor) + outer * count;
    if (is_complex) {
      for (int64_t at = row; at < count; at += 2) {
        T a = values[at - row], b = values[at - row + 1], c = values[at], d = values[at + 1];
        values[at] = a * c - b * d;
        values[at + 1] = a * d + b * c;
      }
    } else if (inner == 1) { // which keeps the product in a register
      T product = 1;
      for (int64_t at = 0; at < count; at++) values[at] = product *= values[at];
    } else {
      for (int64_t at = row; at < count; at += row) {
        for (int64_t line = at; line < at + row; line++) values[line] *= values[line - row];
      }
    }
  }
}

#undef T
#undef DTYPE
