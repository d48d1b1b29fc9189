// The float64 functions that operations on wide integers need, for a device without float64.
// Their series are summed with the 64 digits of core/formulas/wide.inc, 11 more than are kept.

// The digits of 2 / pi, after 128 zeros.
constant ulong two_over_pi[] = {0,
                                0,
                                0xa2f9836e4e441529UL,
                                0xfc2757d1f534ddc0UL,
                                0xdb6295993c439041UL,
                                0xfe5163abdebbc561UL,
                                0xb7246e3a424dd2e0UL,
                                0x06492eea09d1921cUL,
                                0xfe1deb1cb129a73eUL,
                                0xe88235f52ebb4484UL,
                                0xe99c7026b45f7e41UL,
                                0x3991d639835339f4UL,
                                0x9c845f8bbdf9283bUL,
                                0x1ff897ffde05980fUL,
                                0xef2f118b5a0a6d1fUL,
                                0x6d367ecf27cb09b7UL,
                                0x4f463f669e5fea2dUL,
                                0x7527bac7ebe5f17bUL,
                                0x3d0739f78a5292eaUL,
                                0x6bfb5fb11f8d5d08UL,
                                0x56033046fc7b6babUL};

#define WIDE_HALF_PI wide_from_digits(0xc90fdaa22168c235UL, 0, -63, 0)
#define WIDE_LOG_2 wide_from_digits(0xb17217f7d1cf79acUL, 0, -64, 0)

static inline wide_number wide_of(int a) { return wide_from_bits(as_ulong((long)a), WIDE_SIGNED); }

static inline ulong digits_of_two_over_pi(int first) {
  return two_over_pi[first / 64] << first % 64 |
         two_over_pi[first / 64 + 1] >> 1 >> (63 - first % 64);
}

// An angle, as whole quarter turns and at most half of another either way.
typedef struct {
  int quarters;
  wide_number rest;
} reduced_angle;

// Payne and Hanek's method: earlier digits of 2 / pi would only add whole turns.
static inline reduced_angle reduce_angle(float64_t size) {
  reduced_angle angle = {0, unpacked(size)};
  if (angle.rest.exponent < -64) return angle;
  int first = angle.rest.exponent - 2 + 128;
  ulong digits = angle.rest.digits, middle = digits_of_two_over_pi(first + 64);
  ulong low = digits * middle + mul_hi(digits, digits_of_two_over_pi(first + 128));
  ulong high =
      digits * digits_of_two_over_pi(first) + mul_hi(digits, middle) + (low < digits * middle);
  angle.quarters = (int)((high + (1UL << 61)) >> 62);
  high -= (ulong)angle.quarters << 62;
  ulong flip = 0 - (high >> 63);
  angle.rest =
      wide_multiply(wide_from_digits(high ^ flip, low ^ flip, -62, flip != 0), WIDE_HALF_PI);
  return angle;
}

// The sine of the angle plus so many quarter turns.
static inline wide_number wide_sine(reduced_angle angle, int quarters) {
  quarters += angle.quarters;
  bool is_cosine = quarters & 1;
  wide_number square = wide_multiply(angle.rest, angle.rest), sum = wide_of(1);
  for (int n = 20; n > 0; n -= 2) {
    wide_number divisor = wide_of(n * (is_cosine ? n - 1 : n + 1));
    sum = wide_subtract(wide_of(1), wide_divide(wide_multiply(sum, square), divisor));
  }
  if (!is_cosine) sum = wide_multiply(sum, angle.rest);
  sum.is_negative ^= quarters >> 1 & 1;
  return sum;
}

static inline float64_t sin_float64(float64_t a) {
  if (!is_finite_float64(a)) return FLOAT64_NAN;
  return nearest_float64(wide_sine(reduce_angle(magnitude_bits64(a)), a & FLOAT64_SIGN ? 2 : 0));
}

static inline float64_t cos_float64(float64_t a) {
  if (!is_finite_float64(a)) return FLOAT64_NAN;
  return nearest_float64(wide_sine(reduce_angle(magnitude_bits64(a)), 1));
}

static inline float64_t tan_float64(float64_t a) {
  return divide_float64(sin_float64(a), cos_float64(a));
}

// For a finite positive number. log(m) is 2 atanh((m - 1) / (m + 1)), with m from 0.75 to 1.5.
static inline wide_number wide_log2(wide_number a) {
  int twos = a.exponent + 63 + (int)(a.digits >> 62 & 1);
  a.exponent -= twos;
  wide_number ratio = wide_divide(wide_subtract(a, wide_of(1)), wide_add(a, wide_of(1)));
  wide_number square = wide_multiply(ratio, ratio), sum = wide_of(0);
  for (int n = 29; n > 0; n -= 2)
    sum = wide_add(wide_divide(wide_of(2), wide_of(n)), wide_multiply(sum, square));
  return wide_add(wide_of(twos), wide_divide(wide_multiply(sum, ratio), WIDE_LOG_2));
}

static inline wide_number wide_exp2(wide_number a) {
  int far = 2000, twos = (int)min(whole_part(a), (ulong)far) * (a.is_negative ? -1 : 1);
  wide_number rest = wide_multiply(wide_subtract(a, wide_of(twos)), WIDE_LOG_2), sum = wide_of(1);
  for (int n = 20; n > 0 && twos > -far && twos < far; n--)
    sum = wide_add(wide_of(1), wide_divide(wide_multiply(sum, rest), wide_of(n)));
  sum.exponent += twos;
  return sum;
}

static inline float64_t log_float64(float64_t a) {
  if (!is_nonzero_float64(a)) return FLOAT64_SIGN | FLOAT64_INFINITY;
  if (a >= FLOAT64_INFINITY) return a == FLOAT64_INFINITY ? a : FLOAT64_NAN; // or negative
  return nearest_float64(wide_multiply(wide_log2(unpacked(a)), WIDE_LOG_2));
}

static inline float64_t exp_float64(float64_t a) {
  return is_nan_float64(a) ? a : nearest_float64(wide_exp2(wide_divide(unpacked(a), WIDE_LOG_2)));
}

static inline float64_t pow_float64(float64_t a, float64_t b) {
  float64_t base = magnitude_bits64(a);
  if (a == FLOAT64_ONE || !is_nonzero_float64(b) || (base == FLOAT64_ONE && is_infinite_float64(b)))
    return FLOAT64_ONE;
  if (has_nan(a, b)) return FLOAT64_NAN;
  bool is_whole = round_inward_float64(b) == b;
  bool is_odd = is_whole && unpacked(b).exponent < 0 && whole_part(unpacked(b)) & 1;
  ulong sign = is_odd ? a & FLOAT64_SIGN : 0;
  if (base == 0 || base == FLOAT64_INFINITY || is_infinite_float64(b))
    return sign | ((base > FLOAT64_ONE) == (b < FLOAT64_SIGN) ? FLOAT64_INFINITY : 0);
  if (a != base && !is_whole) return FLOAT64_NAN;
  return sign | nearest_float64(wide_exp2(wide_multiply(unpacked(b), wide_log2(unpacked(base)))));
}
