// The random stream of formulas/random.inc, for several counters at once.
#include "backend/cpu/kernels/kernels.h"

#ifdef __AVX2__
#include <immintrin.h>

#include "formulas/dialect.h"
#include "formulas/random.inc"

// Several vectors hide the time that a product takes.
enum { LANES = 4, VECTORS = 3, BATCH = LANES * VECTORS };

// Each word is the low half of a lane. The high halves hold rubbish, which the products ignore.
typedef struct {
  __m256i word0, word1, word2, word3;
} philox_state;

static inline philox_state philox_pass(philox_state state, __m256i key0, __m256i key1) {
  __m256i product0 = _mm256_mul_epu32(state.word0, _mm256_set1_epi64x(PHILOX_FACTOR0));
  __m256i product2 = _mm256_mul_epu32(state.word2, _mm256_set1_epi64x(PHILOX_FACTOR2));
  return (philox_state){_mm256_srli_epi64(product2, 32) ^ (state.word1 ^ key0), product2,
                        _mm256_srli_epi64(product0, 32) ^ (state.word3 ^ key1), product0};
}

static inline __m256i join_words(__m256i high, __m256i low) {
  return _mm256_blend_epi32(_mm256_slli_epi64(high, 32), low, 0x55);
}

static inline void store_below(uint64_t *out, philox_state state, uint64_t span) {
  __m256i high = join_words(state.word0, state.word1), low = join_words(state.word2, state.word3);
  if ((span & (span - 1)) == 0) { // then scaling only drops bits
    __m128i dropped = _mm_cvtsi32_si128(span == 0 ? 0 : clz(span) + 1);
    _mm256_storeu_si256((__m256i *)out, _mm256_srl_epi64(high, dropped));
    return;
  }
  for (int i = 0; i < LANES; i++) out[i] = scale_below((uint64_t)high[i], (uint64_t)low[i], span);
}

static void random_kernel(void *results, const void *const *in, int64_t count) {
  const uint64_t *counters = in[0], seed = *(const uint64_t *)in[1],
                 span = *(const uint64_t *)in[2];
  uint64_t *out = results;
  __m256i keys[PHILOX_PASSES][2];
  for (uint64_t pass = 0; pass < PHILOX_PASSES; pass++) {
    keys[pass][0] = _mm256_set1_epi64x((uint32_t)(seed + pass * PHILOX_KEY_STEP0));
    keys[pass][1] = _mm256_set1_epi64x((uint32_t)((seed >> 32) + pass * PHILOX_KEY_STEP1));
  }
  int64_t at = 0;
  for (; at + BATCH <= count; at += BATCH) {
    philox_state states[VECTORS];
    for (int64_t v = 0; v < VECTORS; v++) {
      __m256i counter = _mm256_loadu_si256((const __m256i *)(counters + at) + v);
      states[v] = (philox_state){.word0 = counter, .word1 = _mm256_srli_epi64(counter, 32)};
    }
    for (int pass = 0; pass < PHILOX_PASSES; pass++)
      for (int v = 0; v < VECTORS; v++)
        states[v] = philox_pass(states[v], keys[pass][0], keys[pass][1]);
    for (int64_t v = 0; v < VECTORS; v++) store_below(out + at + v * LANES, states[v], span);
  }
  for (; at < count; at++) out[at] = random_below_uint64(counters[at], seed, span);
}

void install_philox_avx2(kernel_table *table) {
  table->apply[TENSA_OP_RANDOM][TENSA_UINT64] = random_kernel;
}
#else
void install_philox_baseline(kernel_table *table) { (void)table; }
#endif
