// Taking a float32 apart and putting it together with integers, for the other soft_*.cl files.
// Those stand in for what a device lacks, and leave to its hardware what that is sure to get right.

#define SIGN_BIT 0x80000000U
#define LEADING_BIT 0x800000U // of a significand; also the bits of the smallest normal number

static inline uint sign_of(float a) { return as_uint(a) & SIGN_BIT; }
static inline bool is_subnormal(float a) { return magnitude_bits(a) - 1 < LEADING_BIT - 1; }

// Neither zero, infinite nor NaN.
static inline bool is_ordinary(float a) { return magnitude_bits(a) - 1 < FLOAT32_INFINITY - 1; }

// All that matters about an ordinary number when the other operand is not one.
static inline float sign_or_special(float a) {
  return is_ordinary(a) ? as_float(sign_of(a) | as_uint(1.0F)) : a;
}

// Whether no subnormal went into an operation, and none can have come out of it.
static inline bool avoids_subnormals(float a, float b, float result) {
  return !is_subnormal(a) && !is_subnormal(b) && magnitude_bits(result) > LEADING_BIT;
}

// A magnitude, as significand * 2^exponent.
typedef struct {
  uint significand;
  int exponent;
} float_parts;

// For an ordinary number. The significand has 24 bits, even that of a subnormal.
static inline float_parts parts_of(float a) {
  int field = (int)(magnitude_bits(a) >> 23);
  uint significand = (as_uint(a) & (LEADING_BIT - 1)) | (field > 0 ? LEADING_BIT : 0);
  int shift = (int)clz(significand) - 8;
  float_parts parts = {significand << shift, max(field, 1) - 150 - shift};
  return parts;
}

// The float nearest to significand * 2^exponent, for a significand from 1 to below 2^31. One that
// has lost bits must still have 26, the last of them set, so that it is never taken for a tie.
static inline float nearest_float(uint sign, uint significand, int exponent) {
  int shift = (int)clz(significand) - 1;
  int field = min(exponent - shift + 157, 255);
  int dropped = 7 + max(1 - field, 0);
  uint kept = dropped > 31 ? 0 : drop_bits(significand << shift, dropped);
  // The leading bit adds 1 to the field, and so does a carry from rounding.
  return as_float(sign | at_most(((uint)max(field - 1, 0) << 23) + kept, FLOAT32_INFINITY));
}
