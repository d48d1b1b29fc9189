// Kernels that move elements without looking at them.
#include <string.h>

#include "backend/cpu/kernels/bytes.h"
#include "base/integers.h"
#include "formulas/suffix.h"

SPECIALISED void copy_run(char *restrict out, int64_t out_stride, const char *restrict in,
                          int64_t in_stride, int64_t count, int64_t size) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; i++)
    memcpy(out + i * out_stride, in + i * in_stride, (size_t)size);
}

// memcpy takes `rep movsb` for a few kilobytes, which some machines run at a quarter of this speed.
static inline void copy_bytes(char *out, const char *in, int64_t bytes) {
  typedef char half_line __attribute__((vector_size(CACHE_LINE / 2), aligned(1), may_alias));
  if (bytes / CACHE_LINE < 4) {
    memcpy(out, in, (size_t)bytes);
    return;
  }
  memcpy(out, in, CACHE_LINE);
  for (int64_t at = CACHE_LINE - (int64_t)((uintptr_t)out % CACHE_LINE); at + CACHE_LINE < bytes;
       at += CACHE_LINE) {
    const half_line *from = (const half_line *)(in + at);
    half_line low = from[0], high = from[1];
    ((half_line *)(out + at))[0] = low;
    ((half_line *)(out + at))[1] = high;
  }
  memcpy(out + bytes - CACHE_LINE, in + bytes - CACHE_LINE, CACHE_LINE);
}

SPECIALISED void repeat(char *out, const char *in, int64_t count, int64_t size) {
  char pattern[2 * VECTOR_BYTES];
  int64_t per_pattern = (int64_t)sizeof pattern / size, at = 0;
  copy_run(pattern, size, in, 0, per_pattern, size);
  for (; at + per_pattern <= count; at += per_pattern)
    memcpy(out + at * size, pattern, sizeof pattern);
  copy_run(out + at * size, size, in, 0, count - at, size);
}

SPECIALISED void copy_grid(char *out, grid to, const char *in, grid from, int64_t rows,
                           int64_t columns, int64_t size) {
  if (columns < 8 && rows > columns) { // keep the longer side innermost
    for (int64_t column = 0; column < columns; column++)
      copy_run(out + column * to.column_stride, to.row_stride, in + column * from.column_stride,
               from.row_stride, rows, size);
    return;
  }
  for (int64_t row = 0; row < rows; row++) {
    char *out_row = out + row * to.row_stride;
    const char *in_row = in + row * from.row_stride;
    if (to.column_stride == size && from.column_stride == size)
      copy_bytes(out_row, in_row, columns * size);
    else if (to.column_stride == size && from.column_stride == 0)
      repeat(out_row, in_row, columns, size);
    else if (to.column_stride == size && from.column_stride == -size) // constants vectorise
      copy_run(out_row, size, in_row, -size, columns, size);
    else
      copy_run(out_row, to.column_stride, in_row, from.column_stride, columns, size);
  }
}

#ifdef HAS_BYTE_VECTORS
// Interleaving the top half of n vectors with the bottom half, log2(n) times, transposes them.
SPECIALISED void transpose_square(char *out, int64_t out_stride, const char *in, int64_t in_stride,
                                  int64_t size) {
  const int64_t side = VECTOR_BYTES / size;
  byte_vector lines[VECTOR_BYTES], mixed[VECTOR_BYTES];
#pragma GCC unroll 16
  for (int64_t i = 0; i < side; i++) lines[i] = load_bytes(in + i * in_stride);
#pragma GCC unroll 4
  for (int pass = 0; pass < __builtin_ctzll((uint64_t)side); pass++) {
#pragma GCC unroll 16
    for (int64_t i = 0; i < side; i++)
      mixed[i] = interleave(lines[i / 2], lines[(i + side) / 2], i % 2, size);
#pragma GCC unroll 16
    for (int64_t i = 0; i < side; i++) lines[i] = mixed[i];
  }
#pragma GCC unroll 16
  for (int64_t i = 0; i < side; i++) store_bytes(out + i * out_stride, lines[i]);
}
#else
SPECIALISED void transpose_square(char *out, int64_t out_stride, const char *in, int64_t in_stride,
                                  int64_t size) {
  const int64_t side = VECTOR_BYTES / size;
  for (int64_t i = 0; i < side; i++)
    copy_run(out + i * out_stride, size, in + i * size, in_stride, side, size);
}
#endif

// For a grid whose columns are contiguous. It goes down strips that fill a cache line of each
// output row. The last square on each side overlaps its neighbour.
SPECIALISED void transpose(char *out, int64_t out_stride, const char *in, int64_t in_stride,
                           int64_t rows, int64_t columns, int64_t size) {
  const int64_t side = VECTOR_BYTES / size, width = CACHE_LINE / size;
  for (int64_t strip = 0; strip < columns; strip += width) {
    int64_t strip_end = smaller(strip + width, columns);
    for (int64_t next_row = 0; next_row < rows; next_row += side) {
      int64_t row = smaller(next_row, rows - side);
      // Hardware does not prefetch across so many short, distant runs.
      bool starts_line = next_row % width == 0 || row + side == rows;
      for (int64_t ahead = strip_end; starts_line && ahead < smaller(strip_end + width, columns);
           ahead++)
        __builtin_prefetch(in + ahead * in_stride + (row + side - 1) * size);
      for (int64_t next_column = strip; next_column < strip_end; next_column += side) {
        int64_t column = smaller(next_column, columns - side);
        transpose_square(out + row * out_stride + column * size, out_stride,
                         in + column * in_stride + row * size, in_stride, size);
      }
    }
  }
}

SPECIALISED void gather_sized(char *out, const char *in, grid from, int64_t rows, int64_t columns,
                              int64_t size) {
  grid packed = {size, columns * size, size};
  bool transposed = magnitude(from.row_stride) == size && magnitude(from.column_stride) > size;
  if (!transposed || smaller(rows, columns) < VECTOR_BYTES / size)
    copy_grid(out, packed, in, from, rows, columns, size);
  else if (from.row_stride > 0)
    transpose(out, packed.row_stride, in, from.column_stride, rows, columns, size);
  else
    transpose(out + (rows - 1) * packed.row_stride, -packed.row_stride, in - (rows - 1) * size,
              from.column_stride, rows, columns, size);
}

static void gather(char *out, const char *in, const grid *from, int64_t rows, int64_t columns) {
  switch (from->size) {
    case 1: gather_sized(out, in, *from, rows, columns, 1); break;
    case 2: gather_sized(out, in, *from, rows, columns, 2); break;
    case 4: gather_sized(out, in, *from, rows, columns, 4); break;
    case 8: gather_sized(out, in, *from, rows, columns, 8); break;
    default: gather_sized(out, in, *from, rows, columns, 16);
  }
}

static void scatter(char *out, const char *in, const grid *to, int64_t rows, int64_t columns) {
  grid packed = {to->size, columns * to->size, to->size};
  switch (to->size) {
    case 1: copy_grid(out, *to, in, packed, rows, columns, 1); break;
    case 2: copy_grid(out, *to, in, packed, rows, columns, 2); break;
    case 4: copy_grid(out, *to, in, packed, rows, columns, 4); break;
    case 8: copy_grid(out, *to, in, packed, rows, columns, 8); break;
    default: copy_grid(out, *to, in, packed, rows, columns, 16);
  }
}

void SUFFIXED(install_movement, INSTRUCTION_SET)(kernel_table *table) {
  table->gather = gather;
  table->scatter = scatter;
}
