// The generator is Philox4x32-10 (Salmon and others, "Parallel random numbers: as easy as 1, 2,
// 3"). Seeded streams are part of the API, so these values must never change.
#define PHILOX_PASSES 10
#define PHILOX_FACTOR0 0xd2511f53U
#define PHILOX_FACTOR2 0xcd9e8d57U
#define PHILOX_KEY_STEP0 0x9e3779b9U
#define PHILOX_KEY_STEP1 0xbb67ae85U

// Makes 128 random bits uniform below `span`, where a span of 0 means 2^64. Scaling all of them
// leaves a bias under 2^-64, with no need to reject and redraw.
static inline uint64_t scale_below(uint64_t high, uint64_t low, uint64_t span) {
  if (span == 0) return high;
  uint64_t middle = high * span;
  return mul_hi(high, span) + (middle + mul_hi(low, span) < middle);
}

// Number `counter` of the stream for `seed`. Only the counter differs from element to element.
static inline uint64_t random_below_uint64(uint64_t counter, uint64_t seed, uint64_t span) {
  uint32_t word0 = (uint32_t)counter, word1 = (uint32_t)(counter >> 32), word2 = 0, word3 = 0;
  uint32_t key0 = (uint32_t)seed, key1 = (uint32_t)(seed >> 32);
  for (int pass = 0; pass < PHILOX_PASSES; pass++) {
    uint64_t product0 = (uint64_t)word0 * PHILOX_FACTOR0;
    uint64_t product2 = (uint64_t)word2 * PHILOX_FACTOR2;
    word0 = (uint32_t)(product2 >> 32) ^ word1 ^ key0;
    word1 = (uint32_t)product2;
    word2 = (uint32_t)(product0 >> 32) ^ word3 ^ key1;
    word3 = (uint32_t)product0;
    key0 += PHILOX_KEY_STEP0;
    key1 += PHILOX_KEY_STEP1;
  }
  return scale_below((uint64_t)word0 << 32 | word1, (uint64_t)word2 << 32 | word3, span);
}
