// Transposes a grid in squares that fit the vector registers.
#ifndef TENSA_BACKEND_CPU_KERNELS_TRANSPOSE_H
#define TENSA_BACKEND_CPU_KERNELS_TRANSPOSE_H

#include <string.h>

#include "backend/cpu/kernels/bytes.h"
#include "base/integers.h"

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
    for (int64_t j = 0; j < side; j++)
      memcpy(out + i * out_stride + j * size, in + j * in_stride + i * size, (size_t)size);
}
#endif

// Goes down a strip of columns. The last square on each side overlaps its neighbour.
SPECIALISED void transpose_strip(char *out, int64_t out_stride, const char *in, int64_t in_stride,
                                 int64_t rows, int64_t columns, int64_t columns_ahead,
                                 int64_t size) {
  const int64_t side = VECTOR_BYTES / size;
  for (int64_t next_row = 0; next_row < rows; next_row += side) {
    int64_t row = smaller(next_row, rows - side);
    if (next_row * size % CACHE_LINE == 0 || row + side == rows)
      for (int64_t ahead = columns; ahead < columns + columns_ahead; ahead++)
        __builtin_prefetch(in + ahead * in_stride + (row + side - 1) * size);
    for (int64_t next_column = 0; next_column < columns; next_column += side) {
      int64_t column = smaller(next_column, columns - side);
      transpose_square(out + row * out_stride + column * size, out_stride,
                       in + column * in_stride + row * size, in_stride, size);
    }
  }
}

// For a grid whose columns are contiguous. Each strip fills a cache line of every output row.
SPECIALISED void transpose(char *out, int64_t out_stride, const char *in, int64_t in_stride,
                           int64_t rows, int64_t columns, int64_t size) {
  const int64_t width = CACHE_LINE / size;
  // Hardware does not prefetch across many short runs with gaps between them.
  bool has_gaps = magnitude(in_stride) > 2 * rows * size;
  int64_t done = 0;
  for (; done + width <= columns; done += width)
    transpose_strip(out + done * size, out_stride, in + done * in_stride, in_stride, rows, width,
                    has_gaps ? smaller(width, columns - done - width) : 0, size);
  if (done == columns) return;
  done = smaller(done, columns - VECTOR_BYTES / size);
  transpose_strip(out + done * size, out_stride, in + done * in_stride, in_stride, rows,
                  columns - done, 0, size);
}

#endif
