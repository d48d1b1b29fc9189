// Float64 for a device without it, on the integer arithmetic of core/formulas/wide.inc. It is here
// for the operations on integers and float32 that pass through float64, and formulas.c refuses what
// is not. A float64_t is only bits, so no operator of C may be used on one.

#define FLOAT64_SIGN (1UL << 63)
#define FLOAT64_NAN (0xfffUL << 51)
#define FLOAT64_ONE (1023UL << 52)
#define FLOAT64_ALL_WHOLE (1075UL << 52) // 2^52, from where there are no fractions

static inline wide_number unpacked(float64_t a) { return wide_from_bits(a, WIDE_FLOAT64); }

static inline float64_t nearest_float64(wide_number a) {
  if (wide_is_nan(a)) return FLOAT64_NAN;
  int field = min(a.exponent + 63 + 1023, 2047), dropped = 10 + max(1 - field, 0);
  ulong kept = dropped > 63 ? 0 : drop_digits(a.digits >> 1 | (a.digits & 1), dropped);
  ulong bits = min(((ulong)max(field - 1, 0) << 52) + kept, FLOAT64_INFINITY);
  return a.is_negative ? FLOAT64_SIGN | bits : bits;
}

static inline float64_t float64_from_long(long a) {
  return nearest_float64(wide_from_bits(as_ulong(a), WIDE_SIGNED));
}

static inline float64_t float64_from_ulong(ulong a) {
  return nearest_float64(wide_from_bits(a, WIDE_UNSIGNED));
}

static inline uchar is_nan_float64(float64_t a) { return magnitude_bits64(a) > FLOAT64_INFINITY; }
static inline uchar is_infinite_float64(float64_t a) {
  return magnitude_bits64(a) == FLOAT64_INFINITY;
}
static inline uchar is_finite_float64(float64_t a) {
  return magnitude_bits64(a) < FLOAT64_INFINITY;
}
static inline uchar is_nonzero_float64(float64_t a) { return magnitude_bits64(a) != 0; }

static inline float64_t negate_float64(float64_t a) { return a ^ FLOAT64_SIGN; }
static inline float64_t absolute_float64(float64_t a) { return magnitude_bits64(a); }

static inline float64_t copy_sign_float64(float64_t a, float64_t b) {
  return magnitude_bits64(a) | (b & FLOAT64_SIGN);
}

static inline bool has_nan(float64_t a, float64_t b) {
  return is_nan_float64(a) || is_nan_float64(b);
}

static inline float64_t add_float64(float64_t a, float64_t b) {
  if (has_nan(a, b) || (is_infinite_float64(a) && a == negate_float64(b))) return FLOAT64_NAN;
  return nearest_float64(wide_add(unpacked(a), unpacked(b)));
}

static inline float64_t subtract_float64(float64_t a, float64_t b) {
  return add_float64(a, negate_float64(b));
}

static inline float64_t multiply_float64(float64_t a, float64_t b) {
  return has_nan(a, b) ? FLOAT64_NAN : nearest_float64(wide_multiply(unpacked(a), unpacked(b)));
}

static inline float64_t divide_float64(float64_t a, float64_t b) {
  if (has_nan(a, b) || (is_infinite_float64(a) && is_infinite_float64(b))) return FLOAT64_NAN;
  return nearest_float64(wide_divide(unpacked(a), unpacked(b)));
}

// One digit at a time, as by hand.
static inline float64_t square_root_float64(float64_t a) {
  if (!is_nonzero_float64(a) || a == FLOAT64_INFINITY) return a;
  if (a > FLOAT64_INFINITY) return FLOAT64_NAN; // or negative
  wide_number x = unpacked(a);
  ulong digits = x.digits >> (x.exponent & 1), root = 0, rest = 0;
  for (int step = 0; step < 32 + 24; step++, digits <<= 2) {
    rest = rest << 2 | digits >> 62;
    ulong trial = root << 2 | 1;
    root = root << 1 | (rest >= trial);
    if (rest >= trial) rest -= trial;
  }
  return nearest_float64(
      wide_from_digits(root, rest != 0, (x.exponent + (x.exponent & 1)) / 2 - 24, 0));
}

// Integers in the order of the numbers, with both zeros at 0.
static inline long rank_of64(float64_t a) {
  return a & FLOAT64_SIGN ? -(long)magnitude_bits64(a) : (long)a;
}

static inline uchar eq_float64(float64_t a, float64_t b) {
  return !has_nan(a, b) && rank_of64(a) == rank_of64(b);
}
static inline uchar lt_float64(float64_t a, float64_t b) {
  return !has_nan(a, b) && rank_of64(a) < rank_of64(b);
}
static inline uchar le_float64(float64_t a, float64_t b) {
  return !has_nan(a, b) && rank_of64(a) <= rank_of64(b);
}
static inline uchar ne_float64(float64_t a, float64_t b) { return !eq_float64(a, b); }
static inline uchar gt_float64(float64_t a, float64_t b) { return lt_float64(b, a); }
static inline uchar ge_float64(float64_t a, float64_t b) { return le_float64(b, a); }

static inline float64_t minimum_float64(float64_t a, float64_t b) {
  return is_nan_float64(a) || lt_float64(a, b) ? a : b;
}
static inline float64_t maximum_float64(float64_t a, float64_t b) {
  return is_nan_float64(a) || gt_float64(a, b) ? a : b;
}
static inline float64_t min_number_float64(float64_t a, float64_t b) {
  return is_nan_float64(b) || lt_float64(a, b) ? a : b;
}
static inline float64_t max_number_float64(float64_t a, float64_t b) {
  return is_nan_float64(b) || gt_float64(a, b) ? a : b;
}

static inline float64_t round_inward_float64(float64_t a) {
  int fraction_digits = 1075 - (int)(magnitude_bits64(a) >> 52);
  if (fraction_digits > 52) return a & FLOAT64_SIGN;
  return fraction_digits > 0 ? a >> fraction_digits << fraction_digits : a;
}

static inline float64_t round_down_float64(float64_t a) {
  float64_t whole = round_inward_float64(a);
  return lt_float64(a, whole) ? subtract_float64(whole, FLOAT64_ONE) : whole;
}

static inline float64_t round_up_float64(float64_t a) {
  return negate_float64(round_down_float64(negate_float64(a)));
}

static inline float64_t round_even_float64(float64_t a) {
  if (magnitude_bits64(a) >= FLOAT64_ALL_WHOLE) return a;
  float64_t raised = add_float64(magnitude_bits64(a), FLOAT64_ALL_WHOLE);
  return copy_sign_float64(subtract_float64(raised, FLOAT64_ALL_WHOLE), a);
}

// The whole part of the magnitude, or ULONG_MAX.
static inline ulong whole_part(wide_number a) {
  return a.exponent > 0 ? ULONG_MAX : a.exponent > -64 ? a.digits >> -a.exponent : 0;
}

// Toward zero and clamped, with NaN as 0.
#define FROM_FLOAT64(dtype, type, highest, is_signed)                                              \
  static inline type from_float64_##dtype(float64_t a) {                                           \
    ulong whole = is_nan_float64(a) ? 0 : whole_part(unpacked(a));                                 \
    if (!(a & FLOAT64_SIGN)) return (type)min(whole, (ulong)(highest));                            \
    return (type)((is_signed) ? 0 - min(whole, (ulong)(highest) + 1) : 0);                         \
  }

FROM_FLOAT64(int8, char, CHAR_MAX, true)
FROM_FLOAT64(int16, short, SHRT_MAX, true)
FROM_FLOAT64(int32, int, INT_MAX, true)
FROM_FLOAT64(int64, long, LONG_MAX, true)
FROM_FLOAT64(uint8, uchar, UCHAR_MAX, false)
FROM_FLOAT64(uint16, ushort, USHRT_MAX, false)
FROM_FLOAT64(uint32, uint, UINT_MAX, false)
FROM_FLOAT64(uint64, ulong, ULONG_MAX, false)

#define round_odd_float64 odd_float_from_double
#define where_float64(condition, a, b) ((condition) ? (a) : (b))

// Complex128 is only moved.
#define where_complex128 where_float64
#define real_part_complex128(a) (a).x
#define imag_part_complex128(a) (a).y
#define from_parts_complex128(x, y) (complex128_t)(x, y)
