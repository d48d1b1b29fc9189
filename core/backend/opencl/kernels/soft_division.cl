// core/formulas/division.inc, for a device that rounds float32 quotients and roots wrongly, or
// flushes subnormals. The hardware estimates 25 bits of the result, and the exact remainder puts
// them right. That is small, so it comes out of 32-bit arithmetic that wraps, as long as the
// estimate is within 7 ULP. The standard allows 4.

// Tests define this to imitate hardware that is as inexact as it may be.
#ifndef ESTIMATE
#define ESTIMATE(value) (value)
#endif

static inline float divide_float32(float a, float b) {
#ifdef HAS_EXACT_DIVISION
  if (avoids_subnormals(a, b, a / b)) return a / b;
#endif
  if (!is_ordinary(a) || !is_ordinary(b)) return sign_or_special(a) / sign_or_special(b);
  float_parts x = parts_of(a), y = parts_of(b);
  int shift = x.significand < y.significand ? 25 : 24, divisor = (int)y.significand;
  float reciprocal = ESTIMATE(1 / (float)divisor);
  uint dividend = x.significand << shift;
  int quotient = (int)((float)(int)x.significand * reciprocal * (float)(1 << shift));
  quotient += (int)rint((float)as_int(dividend - (uint)quotient * (uint)divisor) * reciprocal);
  int rest = as_int(dividend - (uint)quotient * (uint)divisor);
  // The quotient is now the true one, rounded down or up.
  uint significand = (uint)(quotient - (rest < 0)) << 1 | (rest != 0);
  return nearest_float(sign_of(a) ^ sign_of(b), significand, x.exponent - y.exponent - shift - 1);
}

static inline float square_root_float32(float a) {
#ifdef HAS_EXACT_DIVISION
  if (!is_subnormal(a)) return sqrt(a);
#endif
  if (!is_ordinary(a) || sign_of(a)) return sign_of(a) && magnitude_bits(a) != 0 ? NAN : a;
  float_parts x = parts_of(a);
  int shift = 26 - (x.exponent & 1); // leaves an even exponent
  uint square = x.significand << shift;
  float scaled = (float)(int)x.significand * (float)(1 << shift);
  float reciprocal = ESTIMATE(rsqrt(scaled));
  int root = (int)(scaled * reciprocal);
  root += (int)rint((float)as_int(square - (uint)root * (uint)root) * reciprocal * 0.5F);
  int rest = as_int(square - (uint)root * (uint)root);
  return nearest_float(0, (uint)(root - (rest < 0)) << 1 | (rest != 0),
                       (x.exponent - shift) / 2 - 1);
}
