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

#endif
