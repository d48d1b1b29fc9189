// Quicksort of the signed integer type T, whose largest value is HIGHEST. Each split moves a part
// from one of two buffers to the other.

#define VECTOR F(vector)
#define LANES F(LANE_COUNT)
#include "backend/cpu/kernels/sorting_network.inc"

// Puts the values above the pivot last, and returns the number of the others. Everything is written
// to both ends of the gap between the two, and only the end where it belongs moves on.
static int64_t F(split)(T *restrict out, const T *restrict in, int64_t count, T pivot) {
  int64_t low = 0, at = 0;
  for (int64_t singles = LANES == 1 ? count : count % LANES; at < singles; at++) {
    out[low] = out[low + count - at - 1] = in[at];
    low += in[at] <= pivot;
  }
#ifdef __AVX2__
  _Pragma("GCC unroll 2") for (; at < count; at += LANES) {
    VECTOR values = *(const VECTOR *)(in + at);
    unsigned above = (unsigned)_mm256_movemask_ps((__m256)(values > pivot));
    __m256i order = _mm256_cvtepu8_epi32(_mm_loadu_si64(set_last[above]));
    values = (VECTOR)_mm256_permutevar8x32_epi32((__m256i)values, order);
    *(VECTOR *)(out + low) = *(VECTOR *)(out + low + count - at - LANES) = values;
    low += (int64_t)((size_t)__builtin_popcount(above ^ 255) * 4 / sizeof(T));
  }
#endif
  return low;
}

SPECIALISED T F(median_of_three)(T a, T b, T c) {
  return (T)larger(smaller(a, b), smaller(larger(a, b), c));
}

static T F(likely_median)(const T *values, int64_t count) {
  const int64_t step = count / 9;
  const T *sample = values + step / 2;
  T medians[3];
  for (int i = 0; i < 3; i++, sample += step)
    medians[i] = F(median_of_three)(sample[0], sample[3 * step], sample[6 * step]);
  return F(median_of_three)(medians[0], medians[1], medians[2]);
}

// Sorts `in`, whose values lie within the bounds, into `out`, which is `in` or `spare`. After a
// lopsided split the next one halves the bounds, which limits the depth for any input.
// NOLINTNEXTLINE(misc-no-recursion)
static void F(sort_part)(T *out, T *in, T *spare, int64_t count, T lowest, T highest, bool halves) {
  if (count <= (int64_t)NETWORK_VECTORS * LANES) {
    F(sort_few)(out, in, count);
  } else if (in[0] == in[count - 1] && memcmp(in, in + 1, (size_t)(count - 1) * sizeof(T)) == 0) {
    if (out != in) memcpy(out, in, (size_t)count * sizeof(T));
  } else {
    T pivot = halves ? (lowest >> 1) + (highest >> 1) : F(likely_median)(in, count);
    pivot = (T)larger(lowest, smaller(pivot, highest - 1));
    int64_t low = F(split)(spare, in, count, pivot), high = count - low;
    halves = !halves && smaller(low, high) < count / 16;
    if (low > 0) F(sort_part)(out, spare, in, low, lowest, pivot, halves);
    if (high > 0) F(sort_part)(out + low, spare + low, in + low, high, pivot + 1, highest, halves);
  }
}

static void F(sort)(void *values, void *spare, int64_t count) {
  F(sort_part)(values, values, spare, count, -HIGHEST - 1, HIGHEST, false);
}

#undef VECTOR
#undef LANES
#undef T
#undef DTYPE
#undef HIGHEST
