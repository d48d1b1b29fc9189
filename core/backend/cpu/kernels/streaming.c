// Stores that bypass the cache. Only whole cache lines can: to write part of one, the machine has
// to read the rest from memory first.
#include <string.h>

#include "backend/cpu/kernels/bytes.h"
#include "formulas/suffix.h"

#ifdef __SSE2__
static inline void stream_line(char *out, const char *in) {
#ifdef __AVX2__
  for (int i = 0; i < 2; i++)
    _mm256_stream_si256((__m256i *)out + i, _mm256_loadu_si256((const __m256i *)in + i));
#else
  for (int i = 0; i < 4; i++)
    _mm_stream_si128((__m128i *)out + i, load_bytes((const __m128i *)in + i));
#endif
}

static inline int64_t place_in_line(const char *address) {
  return (int64_t)((uintptr_t)address % CACHE_LINE);
}

static void release_held(partial_line *held) {
  int64_t length = place_in_line(held->end);
  if (length > 0) memcpy(held->end - length, held->bytes + CACHE_LINE - length, (size_t)length);
}

static void stream(partial_line *held, char *out, const char *in, int64_t bytes) {
  int64_t at = -place_in_line(out) & (CACHE_LINE - 1);
  if (held->end != out) {
    release_held(held);
    memcpy(out, in, (size_t)at);
  } else if (at > 0) {
    memcpy(held->bytes + CACHE_LINE, in, CACHE_LINE);
    stream_line(out + at - CACHE_LINE, held->bytes + at);
  }
  for (; at + CACHE_LINE <= bytes; at += CACHE_LINE) stream_line(out + at, in + at);
  held->end = out + bytes;
  if (at < bytes) memcpy(held->bytes, in + bytes - CACHE_LINE, CACHE_LINE);
}

static void finish_streaming(partial_line *held, int64_t count) {
  for (int64_t i = 0; i < count; i++) release_held(&held[i]);
  _mm_sfence();
}
#endif

void SUFFIXED(install_streaming, INSTRUCTION_SET)(kernel_table *table) {
#ifdef __SSE2__
  table->stream = stream;
  table->finish_streaming = finish_streaming;
#else
  (void)table;
#endif
}
