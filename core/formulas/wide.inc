// Arithmetic between a wide integer and a Lua number, neither of which a float32 need hold. The
// exact result is rounded to float64, as Lua would round it, and then to float32. All of it is done
// in integers, since a device may lack float64, and a float64 cannot hold every int64.

// What the 64 bits of an operand mean. `formats` is that of a, plus WIDE_FORMATS times that of b.
#define WIDE_SIGNED 0
#define WIDE_UNSIGNED 1
#define WIDE_FLOAT64 2
#define WIDE_FORMATS 4

// Infinity and NaN are powers of two that no finite operand can bring back into range.
#define INFINITE_EXPONENT (1 << 16)
#define NAN_EXPONENT (1 << 20)

// digits * 2^exponent. The top digit is 1 unless all are 0. The lowest is also set if any were
// dropped below it, which is all that rounding needs to know of them.
typedef struct {
  uint64_t digits;
  int exponent, is_negative;
} wide_number;

// The number whose 128 digits are `high` and then, after the point, `low`.
static inline wide_number wide_from_digits(uint64_t high, uint64_t low, int exponent,
                                           int is_negative) {
  if (high == 0) high = low, low = 0, exponent -= 64;
  int shift = high == 0 ? 0 : (int)clz(high);
  wide_number made = {high << shift | low >> 1 >> (63 - shift) | (low << shift != 0),
                      high == 0 ? -INFINITE_EXPONENT : exponent - shift, is_negative};
  return made;
}

static inline wide_number wide_nan(void) { return wide_from_digits(1, 0, NAN_EXPONENT, 0); }
static inline int wide_is_nan(wide_number a) { return a.exponent > NAN_EXPONENT / 2; }
static inline int wide_is_finite(wide_number a) { return a.exponent < INFINITE_EXPONENT / 2; }

static inline int wide_is_smaller(wide_number a, wide_number b) {
  return a.exponent != b.exponent ? a.exponent < b.exponent : a.digits < b.digits;
}

static inline wide_number wide_from_bits(uint64_t bits, uint64_t format) {
  int is_negative = format != WIDE_UNSIGNED && bits >> 63, biased = (int)(bits >> 52 & 0x7ff);
  if (format != WIDE_FLOAT64)
    return wide_from_digits(is_negative ? 0 - bits : bits, 0, 0, is_negative);
  uint64_t fraction = bits << 12 >> 12;
  if (biased == 0x7ff)
    return fraction ? wide_nan() : wide_from_digits(1, 0, INFINITE_EXPONENT, is_negative);
  if (biased == 0) return wide_from_digits(fraction, 0, -1074, is_negative);
  return wide_from_digits(fraction | (uint64_t)1 << 52, 0, biased - 1075, is_negative);
}

// Drops from 1 to 63 digits, rounding to nearest with ties to even.
static inline uint64_t drop_digits(uint64_t digits, int count) {
  uint64_t kept = digits >> count;
  return kept + ((digits << (64 - count) | (kept & 1)) > (uint64_t)1 << 63);
}

static inline uint64_t wide_float32_bits(wide_number a) {
  if (wide_is_nan(a)) return 0x7fc00000U;
  uint64_t sign = (uint64_t)a.is_negative << 31, rounded = drop_digits(a.digits, 64 - 53);
  int biased = a.exponent + 63 + 127;
  if (biased > 254) return sign | 0x7f800000U;
  if (biased < -24) return sign;
  if (biased < 1) return sign | drop_digits(rounded, 53 - 24 + 1 - biased);
  // The top digit adds the last 1 to the exponent, or 2 if the rounding has carried.
  return sign | (((uint64_t)(biased - 1) << 23) + drop_digits(rounded, 53 - 24));
}

static inline wide_number wide_add(wide_number a, wide_number b) {
  wide_number large = wide_is_smaller(a, b) ? b : a, small = wide_is_smaller(a, b) ? a : b;
  int gap = large.exponent - small.exponent;
  uint64_t high = gap < 64 ? small.digits >> gap : 0;
  uint64_t low = gap < 64 ? small.digits << 1 << (63 - gap) : small.digits != 0;
  if (gap >= 64 && gap < 128) low |= small.digits >> (gap - 64);
  if (a.is_negative != b.is_negative) {
    high = large.digits - high - (low != 0);
    return wide_from_digits(high, 0 - low, large.exponent, large.is_negative && (high | low));
  }
  high += large.digits;
  if (high >= large.digits) return wide_from_digits(high, low, large.exponent, a.is_negative);
  return wide_from_digits(1, high | (low != 0), large.exponent + 64, a.is_negative);
}

static inline wide_number wide_subtract(wide_number a, wide_number b) {
  b.is_negative = !b.is_negative;
  return wide_add(a, b);
}

static inline wide_number wide_multiply(wide_number a, wide_number b) {
  if ((a.digits == 0 && !wide_is_finite(b)) || (b.digits == 0 && !wide_is_finite(a)))
    return wide_nan();
  return wide_from_digits(mul_hi(a.digits, b.digits), a.digits * b.digits,
                          a.exponent + b.exponent + 64, a.is_negative != b.is_negative);
}

// |a| = quotient * |b| + rest, for a whole quotient.
typedef struct {
  wide_number quotient, rest;
} wide_division;

// Long division, by a `b` that is not 0. Each step brings down as many digits as there is room for
// above the divisor, so whole numbers take a single one.
static inline wide_division wide_long_division(wide_number a, wide_number b) {
  wide_division result = {wide_from_digits(0, 0, 0, 0), a};
  if (wide_is_smaller(a, b)) return result;
  int left = a.exponent - b.exponent, room = 63 - (int)clz(b.digits & (0 - b.digits));
  room = room < left ? room : left;
  int exponent = b.exponent + room, dropped = 0;
  uint64_t divisor = b.digits >> room, quotient = a.digits / divisor, rest = a.digits % divisor;
  for (left -= room; left > 0;) {
    int count = room == 0 ? 1 : room < left ? room : left;
    int carries = room == 0 && rest >> 63;
    uint64_t next = carries ? 1 : (rest << count) / divisor;
    rest = (rest << count) - next * divisor;
    wide_number longer = wide_from_digits(quotient, next << (64 - count), 0, 0);
    int gained = longer.digits == 0 || -longer.exponent >= count ? count : -longer.exponent;
    quotient = gained == count ? quotient << count | next : longer.digits;
    dropped += count - gained;
    left -= count;
  }
  result.quotient = wide_from_digits(quotient, 0, dropped, 0);
  result.rest = wide_from_digits(rest, 0, exponent, a.is_negative);
  return result;
}

static inline wide_number wide_divide(wide_number a, wide_number b) {
  int is_negative = a.is_negative != b.is_negative, exponent = a.exponent - b.exponent - 63;
  if (b.digits == 0)
    return a.digits == 0 ? wide_nan() : wide_from_digits(1, 0, INFINITE_EXPONENT, is_negative);
  if (a.digits == 0) return wide_from_digits(0, 0, 0, is_negative);
  a.exponent = b.exponent + 63; // which makes the whole quotient 63 or 64 digits long
  wide_division parts = wide_long_division(a, b);
  return wide_from_digits(parts.quotient.digits, parts.rest.digits != 0,
                          parts.quotient.exponent + exponent, is_negative);
}

static inline wide_number wide_floor_divide(wide_number a, wide_number b) {
  if (b.digits == 0) return wide_divide(a, b);
  if (!wide_is_finite(a)) return wide_nan();
  wide_division parts = wide_long_division(a, b);
  parts.quotient.is_negative = a.is_negative != b.is_negative;
  if (!parts.quotient.is_negative || parts.rest.digits == 0) return parts.quotient;
  return wide_add(parts.quotient, wide_from_digits(1, 0, 0, 1));
}

// Takes the sign of the divisor.
static inline wide_number wide_modulo(wide_number a, wide_number b) {
  if (b.digits == 0 || !wide_is_finite(a)) return wide_nan();
  wide_number rest = wide_long_division(a, b).rest;
  if (rest.digits == 0) rest.is_negative = b.is_negative;
  return rest.is_negative == b.is_negative ? rest : wide_add(rest, b);
}

// The step for each operation gives the bits of a float32.
#define WIDE_FORMULA(name)                                                                         \
  static inline uint64_t name##_uint64(uint64_t a_bits, uint64_t b_bits, uint64_t formats) {       \
    wide_number a = wide_from_bits(a_bits, formats % WIDE_FORMATS);                                \
    wide_number b = wide_from_bits(b_bits, formats / WIDE_FORMATS);                                \
    return wide_float32_bits(wide_is_nan(a) || wide_is_nan(b) ? wide_nan() : name(a, b));          \
  }

WIDE_FORMULA(wide_add)
WIDE_FORMULA(wide_subtract)
WIDE_FORMULA(wide_multiply)
WIDE_FORMULA(wide_divide)
WIDE_FORMULA(wide_floor_divide)
WIDE_FORMULA(wide_modulo)
