// Blends whole lines, so every lane of a vector shares one weight, whatever the channels.
#include "backend/cpu/kernels/loops.h"
#include "base/integers.h"
#include "formulas/dialect.h"

#ifdef __AVX2__
#include "backend/cpu/kernels/vectors.h"
#endif

enum { SUMS_AT_ONCE = 128 };

static void pillow_bytes(void *out, const char *in, int64_t stride, const int32_t *taps,
                         int64_t length) {
  for (int64_t at = 0; at < length; at += SUMS_AT_ONCE) {
    int32_t sums[SUMS_AT_ONCE];
    int64_t count = smaller(length - at, SUMS_AT_ONCE);
    EACH_ELEMENT sums[i] = PILLOW_HALF;
    for (int64_t tap = 0; tap < taps[TAP_COUNT]; tap++) {
      const uint8_t *line = (const uint8_t *)in + tap * stride + at;
      int32_t weight = taps[TAP_WEIGHTS + tap];
      EACH_ELEMENT sums[i] += line[i] * weight;
    }
    uint8_t *levels = (uint8_t *)out + at;
    EACH_ELEMENT levels[i] = pillow_level(sums[i]);
  }
}

#ifdef __AVX2__
// The quick multiplications take 8 or 16 bits, so a weight is split into high * 2^16 + low, with a
// signed low half. Only 16 bits of the high products' sum can matter, so it may wrap; and two
// neighbouring weights add up to less than 2, so a pair of products never saturates.
static inline integers pillow_vector(const char *in, int64_t stride, const int32_t *taps) {
  const integers zero = {0}, half = WIDE(set1_epi32)(PILLOW_HALF);
  integers low_sums[4] = {half, half, half, half}, high_sums[2] = {zero, zero};
  int64_t count = taps[TAP_COUNT];
  for (int64_t tap = 0; tap < count; tap += 2, in += 2 * stride) {
    integers weights = WIDE(broadcastq_epi64)(_mm_loadu_si64(&taps[TAP_WEIGHTS + tap]));
    integers low = WIDE(shuffle_epi8)(weights, WIDE(set1_epi32)(0x05040100));
    integers high = WIDE(shuffle_epi8)(WIDE(add_epi32)(weights, WIDE(set1_epi32)(0x8000)),
                                       WIDE(set1_epi16)(0x0602));
    integers a = load_integers(in);
    integers b = load_integers(tap + 1 < count ? in + stride : in);
    integers pairs[] = {WIDE(unpacklo_epi8)(a, b), WIDE(unpackhi_epi8)(a, b)};
    for (int64_t i = 0; i < 2; i++) {
      integers front = WIDE(madd_epi16)(WIDE(unpacklo_epi8)(pairs[i], zero), low);
      integers back = WIDE(madd_epi16)(WIDE(unpackhi_epi8)(pairs[i], zero), low);
      low_sums[2 * i] = WIDE(add_epi32)(low_sums[2 * i], front);
      low_sums[2 * i + 1] = WIDE(add_epi32)(low_sums[2 * i + 1], back);
      high_sums[i] = WIDE(add_epi16)(high_sums[i], WIDE(maddubs_epi16)(pairs[i], high));
    }
  }
  integers levels[2];
  for (int64_t i = 0; i < 2; i++) {
    integers carries = WIDE(packs_epi32)(WIDE(srai_epi32)(low_sums[2 * i], 16),
                                         WIDE(srai_epi32)(low_sums[2 * i + 1], 16));
    levels[i] = WIDE(srai_epi16)(WIDE(add_epi16)(high_sums[i], carries), PILLOW_BITS - 16);
  }
  return WIDE(packus_epi16)(levels[0], levels[1]);
}

// The last vector overlaps its neighbour.
static void pillow_vectors(void *out, const char *in, int64_t stride, const int32_t *taps,
                           int64_t length) {
  const int64_t lanes = sizeof(integers);
  if (length < lanes) {
    pillow_bytes(out, in, stride, taps, length);
    return;
  }
  for (int64_t next = 0; next < length; next += lanes) {
    int64_t at = smaller(next, length - lanes);
    store_integers((char *)out + at, pillow_vector(in + at, stride, taps));
  }
}
#endif

static float float_weight(const int32_t *taps, int64_t tap) {
  return as_float((uint32_t)taps[TAP_WEIGHTS + tap]);
}

static void weigh_floats(void *out, const char *in, int64_t stride, const int32_t *taps,
                         int64_t count) {
  float *sums = out, weight = float_weight(taps, 0);
  EACH_ELEMENT sums[i] = ((const float *)in)[i] * weight;
  for (int64_t tap = 1; tap < taps[TAP_COUNT]; tap++) {
    const float *line = (const float *)(in + tap * stride);
    weight = float_weight(taps, tap);
    EACH_ELEMENT sums[i] += line[i] * weight;
  }
}

static const void *second_line(const char *in, int64_t stride, const int32_t *taps) {
  return taps[TAP_COUNT] > 1 ? in + stride : in;
}

static void opencv_across_lines(void *out, const char *in, int64_t stride, const int32_t *taps,
                                int64_t count) {
  const uint8_t *a = (const uint8_t *)in, *b = second_line(in, stride, taps);
  uint16_t *blend = out, a_weight = taps[TAP_WEIGHTS], b_weight = taps[TAP_WEIGHTS + 1];
  EACH_ELEMENT blend[i] = opencv_across(a[i], b[i], a_weight, b_weight);
}

static void opencv_down_lines(void *out, const char *in, int64_t stride, const int32_t *taps,
                              int64_t count) {
  const uint16_t *a = (const uint16_t *)in, *b = second_line(in, stride, taps);
  uint16_t a_weight = taps[TAP_WEIGHTS], b_weight = taps[TAP_WEIGHTS + 1];
  uint8_t *blend = out;
  EACH_ELEMENT blend[i] = opencv_down(a[i], b[i], a_weight, b_weight);
}

static void lerp_floats(void *out, const char *in, int64_t stride, const int32_t *taps,
                        int64_t count) {
  const float *a = (const float *)in, *b = second_line(in, stride, taps);
  float *blend = out, b_weight = float_weight(taps, 1);
  EACH_ELEMENT blend[i] = interpolate(a[i], b[i], b_weight);
}

static void lerp_bytes(void *out, const char *in, int64_t stride, const int32_t *taps,
                       int64_t count) {
  const uint8_t *a = (const uint8_t *)in, *b = second_line(in, stride, taps);
  float *blend = out, b_weight = float_weight(taps, 1);
  EACH_ELEMENT blend[i] = interpolate(a[i], b[i], b_weight);
}

void SUFFIXED(install_resize, INSTRUCTION_SET)(kernel_table *table) {
  table->blend[PILLOW_BYTES] = pillow_bytes;
  table->blend[OPENCV_ACROSS] = opencv_across_lines;
  table->blend[OPENCV_DOWN] = opencv_down_lines;
  table->blend[WEIGH_FLOATS] = weigh_floats;
  table->blend[LERP_FLOATS] = lerp_floats;
  table->blend[LERP_BYTES] = lerp_bytes;
#ifdef __AVX2__
  table->blend[PILLOW_BYTES] = pillow_vectors;
#endif
}
