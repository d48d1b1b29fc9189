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
enum { MOST_PAIRS = 512 };

// Adding 2^15 rounds the high parts, and flips the top bit of the low ones.
static inline weight_pair split_weights(const int32_t *two) {
  __m128i biased = _mm_add_epi32(_mm_loadu_si64(two), _mm_set1_epi32(0x8000));
  __m128i parts = _mm_shuffle_epi8(biased, _mm_set1_epi64x(0x0602060205040100));
  uint64_t bits = (uint64_t)_mm_cvtsi128_si64(parts) ^ 0x80008000;
  return (weight_pair){(int32_t)bits, (int32_t)(bits >> 32)};
}

typedef struct {
  int32s lows[2];
  uint16s highs;
} half_sums; // of the lower or the upper bytes of a vector

static inline void add_products(half_sums *sums, integers mixed, weight_pair weights) {
  const integers zero = {0}, lows = WIDE(set1_epi32)(weights.lows);
  sums->lows[0] += (int32s)WIDE(madd_epi16)(WIDE(unpacklo_epi8)(mixed, zero), lows);
  sums->lows[1] += (int32s)WIDE(madd_epi16)(WIDE(unpackhi_epi8)(mixed, zero), lows);
  sums->highs += (uint16s)WIDE(maddubs_epi16)(mixed, WIDE(set1_epi32)(weights.highs));
  // Or GCC puts off the additions of an unrolled loop, and keeps the products in memory.
  __asm__("" : "+v"(sums->lows[0]), "+v"(sums->lows[1]), "+v"(sums->highs));
}

static inline void add_pair(half_sums sums[2], const char *in, int64_t stride,
                            weight_pair weights) {
  integers a = load_integers(in), b = load_integers(in + stride);
  add_products(&sums[0], WIDE(unpacklo_epi8)(a, b), weights);
  add_products(&sums[1], WIDE(unpackhi_epi8)(a, b), weights);
}

static inline integers to_levels(half_sums sums) {
  integers carries =
      WIDE(packs_epi32)((integers)(sums.lows[0] >> 16), (integers)(sums.lows[1] >> 16));
  return WIDE(srai_epi16)((integers)(sums.highs + (uint16s)carries + (PILLOW_HALF >> 16)),
                          PILLOW_BITS - 16);
}

typedef struct {
  const char *in;
  int64_t length, stride;
  int64_t last_stride; // within the last pair; 0 if that has only one line
  const weight_pair *weights;
} paired_lines;

// The last vector overlaps its neighbour.
SPECIALISED void blend_pairs(char *out, paired_lines lines, int64_t pairs) {
  const int64_t lanes = sizeof(integers);
  for (int64_t next = 0; next < lines.length; next += lanes) {
    int64_t at = smaller(next, lines.length - lanes);
    const char *in = lines.in + at;
    half_sums sums[2] = {0};
    for (int64_t pair = 0; pair + 1 < pairs; pair++, in += 2 * lines.stride)
      add_pair(sums, in, lines.stride, lines.weights[pair]);
    add_pair(sums, in, lines.last_stride, lines.weights[pairs - 1]);
    store_integers(out + at, WIDE(packus_epi16)(to_levels(sums[0]), to_levels(sums[1])));
  }
}

static void pillow_vectors(void *out, const char *in, int64_t stride, const int32_t *taps,
                           int64_t length) {
  int64_t pairs = divide_up(taps[TAP_COUNT], 2);
  if (length < (int64_t)sizeof(integers) || pairs < 1 || pairs > MOST_PAIRS) {
    pillow_bytes(out, in, stride, taps, length);
    return;
  }
  weight_pair weights[MOST_PAIRS];
  for (int64_t pair = 0; pair < pairs; pair++)
    weights[pair] = split_weights(&taps[TAP_WEIGHTS + 2 * pair]);
  paired_lines lines = {in, length, stride, taps[TAP_COUNT] % 2 ? 0 : stride, weights};
  // The weights of a few pairs stay in registers.
  switch (pairs) {
    case 1: blend_pairs(out, lines, 1); break;
    case 2: blend_pairs(out, lines, 2); break;
    case 3: blend_pairs(out, lines, 3); break;
    case 4: blend_pairs(out, lines, 4); break;
    default: blend_pairs(out, lines, pairs);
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
