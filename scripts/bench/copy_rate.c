// Prints the bytes per second, read plus written, of a streaming-store copy on all cores.
// No operation on large tensors can move its bytes much faster.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { BYTES = 256 << 20, HUGE_PAGE = 2 << 20, ROUNDS = 30 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static char *touched_buffer(void) {
  char *buffer = aligned_alloc(HUGE_PAGE, BYTES);
  if (!buffer) exit(EXIT_FAILURE);
  madvise(buffer, BYTES, MADV_HUGEPAGE);
  return memset(buffer, 1, BYTES);
}

static void copy_page(char *to, const char *from) {
#ifdef __SSE2__
#pragma GCC unroll 4
  for (int at = 0; at < HUGE_PAGE / 16; at++)
    _mm_stream_si128((__m128i *)to + at, _mm_load_si128((const __m128i *)from + at));
#else
  memcpy(to, from, HUGE_PAGE);
#endif
}

int main(void) {
  char *from = touched_buffer(), *to = touched_buffer();
  double best = 1e9;
  for (int round = 0; round < ROUNDS; round++) {
    double start = now();
#pragma omp parallel for
    for (long at = 0; at < BYTES; at += HUGE_PAGE) copy_page(to + at, from + at);
    double elapsed = now() - start;
    if (elapsed < best) best = elapsed;
  }
  printf("%.0f\n", 2.0 * BYTES / best);
  free(from);
  free(to);
  return 0;
}
