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
typedef int32_t int32s __attribute__((vector_size(sizeof(integers))));
typedef uint16_t uint16s __attribute__((vector_size(sizeof(integers))));

// The quick multiplications take 8 or 16 bits from each of two lines, so a weight is split into
// high * 2^16 + low, with a signed low half. Only 16 bits of the high products' sum can matter, so
// it may wrap; and two neighbouring weights add up to less than 2, so a pair never saturates.
typedef struct {
  int32_t lows, highs; // two of 16 bits, and twice two of 8
} weight_pair;

// Enough for a bicubic filter that shrinks 250 times.
enum { MOST_TAPS = 1024 };

static weight_pair split_weights(uint32_t first, uint32_t second) {
  uint32_t highs = ((first + 0x8000) >> 16 & 0xff) | ((second + 0x8000) >> 8 & 0xff00);
  return (weight_pair){(int32_t)((first & 0xffff) | second << 16), (int32_t)(highs * 0x10001)};
}

static inline integers pillow_vector(const char *in, int64_t stride, const weight_pair *weights,
                                     int64_t count) {
  const integers zero = {0};
  int32s low_sums[4] = {0};
  uint16s high_sums[2] = {0};
  for (int64_t tap = 0; tap < count; tap += 2, in += 2 * stride, weights++) {
    integers low = WIDE(set1_epi32)(weights->lows), high = WIDE(set1_epi32)(weights->highs);
    integers a = load_integers(in), b = load_integers(tap + 1 < count ? in + stride : in);
    integers mixed[] = {WIDE(unpacklo_epi8)(a, b), WIDE(unpackhi_epi8)(a, b)};
    for (int64_t i = 0; i < 2; i++) {
      low_sums[2 * i] += (int32s)WIDE(madd_epi16)(WIDE(unpacklo_epi8)(mixed[i], zero), low);
      low_sums[2 * i + 1] += (int32s)WIDE(madd_epi16)(WIDE(unpackhi_epi8)(mixed[i], zero), low);
      high_sums[i] += (uint16s)WIDE(maddubs_epi16)(mixed[i], high);
    }
  }
  integers levels[2];
  for (int64_t i = 0; i < 2; i++) {
    high_sums[i] += (uint16s)WIDE(packs_epi32)((integers)(low_sums[2 * i] >> 16),
                                               (integers)(low_sums[2 * i + 1] >> 16));
    levels[i] = WIDE(srai_epi16)((integers)(high_sums[i] + (PILLOW_HALF >> 16)), PILLOW_BITS - 16);
  }
  return WIDE(packus_epi16)(levels[0], levels[1]);
}

// The last vector overlaps its neighbour.
static void pillow_vectors(void *out, const char *in, int64_t stride, const int32_t *taps,
                           int64_t length) {
  const int64_t lanes = sizeof(integers), count = taps[TAP_COUNT];
  if (length < lanes || count > MOST_TAPS) {
    pillow_bytes(out, in, stride, taps, length);
    return;
  }
  weight_pair weights[MOST_TAPS / 2];
  const uint32_t *whole = (const uint32_t *)taps + TAP_WEIGHTS;
  for (int64_t tap = 0; tap < count; tap += 2)
    weights[tap / 2] = split_weights(whole[tap], whole[tap + 1]);
  for (int64_t next = 0; next < length; next += lanes) {
    int64_t at = smaller(next, length - lanes);
    store_integers((char *)out + at, pillow_vector(in + at, stride, weights, count));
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
