// core/formulas/float64.inc, for a device that lacks float64 or flushes float32 subnormals.

#define FLOAT64_INFINITY (0x7ffUL << 52)
#define FLOAT64_FRACTION ((1UL << 52) - 1)
#define QUIET_BIT 0x400000U

static inline ulong magnitude_bits64(float64_t value) { return as_ulong(value) << 1 >> 1; }

static inline float64_t widen_float32(float value) {
  ulong bits = 0;
  if (is_ordinary(value)) {
    float_parts parts = parts_of(value);
    bits = ((ulong)(parts.exponent + 1045) << 52) + ((ulong)parts.significand << 29);
  } else if (magnitude_bits(value) != 0) {
    bits = FLOAT64_INFINITY | (ulong)(magnitude_bits(value) | (isnan(value) ? QUIET_BIT : 0)) << 29;
  }
  return as_float64_t((ulong)sign_of(value) << 32 | bits);
}

// Zero and infinity need no care: their exponents make them underflow and overflow.
static inline float narrow_float32(float64_t value) {
  uint sign = (uint)(as_ulong(value) >> 32) & SIGN_BIT;
  ulong bits = magnitude_bits64(value), fraction = bits & FLOAT64_FRACTION;
  if (bits > FLOAT64_INFINITY)
    return as_float(sign | FLOAT32_INFINITY | QUIET_BIT | (uint)(fraction >> 29));
  uint significand = 1U << 30 | (uint)(fraction >> 22) | ((fraction & 0x3fffff) != 0);
  return nearest_float(sign, significand, (int)(bits >> 52) - 1053);
}

static inline float odd_float_from_double(float64_t value) {
  float nearest = narrow_float32(value);
  ulong exact = magnitude_bits64(value), rounded = magnitude_bits64(widen_float32(nearest));
  uint toward_zero = as_uint(nearest) - (rounded > exact && !isnan(nearest));
  return as_float(toward_zero | (rounded != exact || isnan(nearest)));
}
