// Kernels that move elements without looking at them.
#include <string.h>

#include "backend/cpu/kernels/kernels.h"
#include "base/integers.h"
#include "formulas/suffix.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

SPECIALISED void copy_run(char *out, int64_t out_stride, const char *in, int64_t in_stride,
                          int64_t count, int64_t size) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; i++)
    memcpy(out + i * out_stride, in + i * in_stride, (size_t)size);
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
      memcpy(out_row, in_row, (size_t)(columns * size));
    else if (to.column_stride == size && from.column_stride == 0)
      repeat(out_row, in_row, columns, size);
    else
      copy_run(out_row, to.column_stride, in_row, from.column_stride, columns, size);
  }
}

#ifdef __SSE2__
SPECIALISED __m128i interleave(__m128i a, __m128i b, bool high, int64_t size) {
  switch (size) {
    case 1: return high ? _mm_unpackhi_epi8(a, b) : _mm_unpacklo_epi8(a, b);
    case 2: return high ? _mm_unpackhi_epi16(a, b) : _mm_unpacklo_epi16(a, b);
    case 4: return high ? _mm_unpackhi_epi32(a, b) : _mm_unpacklo_epi32(a, b);
    default: return high ? _mm_unpackhi_epi64(a, b) : _mm_unpacklo_epi64(a, b);
  }
}

// Interleaving the top half of n vectors with the bottom half, log2(n) times, transposes them.
SPECIALISED void transpose_square(char *out, int64_t out_stride, const char *in, int64_t in_stride,
                                  int64_t size) {
  const int64_t side = VECTOR_BYTES / size;
  __m128i lines[VECTOR_BYTES], mixed[VECTOR_BYTES];
#pragma GCC unroll 16
  for (int64_t i = 0; i < side; i++)
    lines[i] = _mm_loadu_si128((const __m128i *)(in + i * in_stride));
#pragma GCC unroll 4
  for (int pass = 0; pass < __builtin_ctzll((uint64_t)side); pass++) {
#pragma GCC unroll 16
    for (int64_t i = 0; i < side; i++)
      mixed[i] = interleave(lines[i / 2], lines[(i + side) / 2], i % 2, size);
#pragma GCC unroll 16
    for (int64_t i = 0; i < side; i++) lines[i] = mixed[i];
  }
#pragma GCC unroll 16
  for (int64_t i = 0; i < side; i++) _mm_storeu_si128((__m128i *)(out + i * out_stride), lines[i]);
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

#ifdef __SSSE3__
SPECIALISED void shuffle_windows(char *out, const char *in, shuffle_pattern pattern, int64_t groups,
                                 int windows) {
#pragma GCC unroll 2
  for (int64_t group = 0; group < groups; group++) {
    __m128i packed = _mm_setzero_si128();
    for (int i = 0; i < windows; i++) {
      __m128i window = _mm_loadu_si128(
          (const __m128i *)(in + group * pattern.advance + pattern.window_start[i]));
      __m128i picks = _mm_loadu_si128((const __m128i *)pattern.picks[i]);
      packed = _mm_or_si128(packed, _mm_shuffle_epi8(window, picks));
    }
    _mm_storeu_si128((__m128i *)(out + group * pattern.packed_bytes), packed);
  }
}

static void shuffle(char *out, const char *in, const shuffle_pattern *pattern, int64_t groups) {
  switch (pattern->window_count) {
    case 1: shuffle_windows(out, in, *pattern, groups, 1); break;
    case 2: shuffle_windows(out, in, *pattern, groups, 2); break;
    case 3: shuffle_windows(out, in, *pattern, groups, 3); break;
    default: shuffle_windows(out, in, *pattern, groups, 4);
  }
}
#endif

static inline void stream_line(char *out, const char *in) {
#if defined(__AVX2__)
  for (int i = 0; i < 2; i++)
    _mm256_stream_si256((__m256i *)out + i, _mm256_loadu_si256((const __m256i *)in + i));
#elif defined(__SSE2__)
  for (int i = 0; i < 4; i++)
    _mm_stream_si128((__m128i *)out + i, _mm_loadu_si128((const __m128i *)in + i));
#else
  memcpy(out, in, CACHE_LINE);
#endif
}

static void release_held(partial_line *held) {
  if (held->length > 0) memcpy(held->end - held->length, held->bytes, (size_t)held->length);
  held->length = 0;
}

// Only whole cache lines are streamed. Writing part of one has to read the rest from memory first.
static void stream(partial_line *held, char *out, const char *in, int64_t bytes) {
  if (held->end != out) release_held(held);
  int64_t at = (int64_t)(-(uintptr_t)out % CACHE_LINE);
  if (at > 0) memcpy(held->length > 0 ? held->bytes + held->length : out, in, (size_t)at);
  if (held->length > 0) stream_line(out - held->length, held->bytes);
  for (; at + CACHE_LINE <= bytes; at += CACHE_LINE) stream_line(out + at, in + at);
  held->end = out + bytes;
  held->length = bytes - at;
  if (at < bytes) memcpy(held->bytes, in + at, (size_t)held->length);
}

static void finish_streaming(partial_line *held, int64_t count) {
  for (int64_t i = 0; i < count; i++) release_held(&held[i]);
#ifdef __SSE2__
  _mm_sfence();
#endif
}

void SUFFIXED(install_movement, INSTRUCTION_SET)(kernel_table *table) {
  table->gather = gather;
  table->scatter = scatter;
  table->stream = stream;
  table->finish_streaming = finish_streaming;
#ifdef __SSSE3__
  table->shuffle = shuffle;
#endif
}
