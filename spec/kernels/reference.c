#include "reference.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

typedef struct {
  int fraction_bits, bias;
  bool has_infinity;
  bool has_one_zero; // and NaN in the place of -0
  ladder steps;
} narrow_format;

static narrow_format formats[TENSA_DTYPE_COUNT] = {
    [TENSA_FLOAT16] = {10, 15, true, false, {0x7c00, (double[0x7c00 + 1]){0}}},
    [TENSA_BFLOAT16] = {7, 127, true, false, {0x7f80, (double[0x7f80 + 1]){0}}},
    [TENSA_FLOAT8_E5M2] = {2, 15, true, false, {0x7c, (double[0x7c + 1]){0}}},
    [TENSA_FLOAT8_E4M3FN] = {3, 7, false, false, {0x7f, (double[0x7f + 1]){0}}},
    [TENSA_FLOAT8_E5M2FNUZ] = {2, 16, false, true, {0x80, (double[0x80 + 1]){0}}},
    [TENSA_FLOAT8_E4M3FNUZ] = {3, 8, false, true, {0x80, (double[0x80 + 1]){0}}},
    [TENSA_FLOAT8_E8M0FNU] = {0, 127, false, false, {0xff, (double[0xff + 1]){0}}},
};

__attribute__((constructor)) static void build_ladders(void) {
  for (narrow_format *format = formats; format < formats + TENSA_DTYPE_COUNT; format++) {
    int codes_per_power = 1 << format->fraction_bits;
    for (int code = 1; code <= format->steps.last; code++) {
      int exponent = code / codes_per_power;
      double fraction = (double)(code % codes_per_power) / codes_per_power;
      format->steps.magnitudes[code] = exponent == 0 ? ldexp(fraction, 1 - format->bias)
                                                     : ldexp(1 + fraction, exponent - format->bias);
    }
  }
  formats[TENSA_FLOAT8_E8M0FNU].steps.magnitudes[0] = 0x1p-127;
}

const ladder *ladder_of(tensa_dtype dtype) {
  return formats[dtype].steps.magnitudes ? &formats[dtype].steps : NULL;
}

static uint64_t sign_bit(tensa_dtype dtype) { return UINT64_C(1) << (8 * size_of(dtype) - 1); }

static double narrow_value(tensa_dtype dtype, uint64_t bits) {
  const narrow_format *format = &formats[dtype];
  if (dtype == TENSA_FLOAT8_E8M0FNU) return bits == 0xff ? NAN : format->steps.magnitudes[bits];
  if (format->has_one_zero && bits == sign_bit(dtype)) return NAN;
  int code = (int)(bits & ~sign_bit(dtype));
  double magnitude = NAN;
  if (code < format->steps.last) magnitude = format->steps.magnitudes[code];
  if (code == format->steps.last && format->has_infinity) magnitude = INFINITY;
  return bits & sign_bit(dtype) ? -magnitude : magnitude;
}

static int nearest_code(const ladder *steps, long double magnitude) {
  int below = 0, above = steps->last;
  while (above - below > 1) {
    int middle = (below + above) / 2;
    *(magnitude < steps->magnitudes[middle] ? &above : &below) = middle;
  }
  double midpoint = (steps->magnitudes[below] + steps->magnitudes[above]) / 2;
  if (magnitude == midpoint) return below % 2 == 0 ? below : above;
  return magnitude < midpoint ? below : above;
}

static long double clamp(long double value, long double low, long double high) {
  return value < low ? low : value > high ? high : value;
}

static uint64_t power_of_two_bits(long double value, bool saturate) {
  if (!(value > 0)) return 0xff;
  int nearest = isinf(value) ? 128 : ilogbl(value) + (value >= ldexpl(1.5L, ilogbl(value)));
  return (uint64_t)clamp(nearest + 127, 0, 0xff - saturate);
}

static uint64_t narrow_bits(tensa_dtype dtype, long double value, bool saturate) {
  if (dtype == TENSA_FLOAT8_E8M0FNU) return power_of_two_bits(value, saturate);
  bool has_one_zero = formats[dtype].has_one_zero;
  if (isnan(value)) return sign_bit(dtype) - !has_one_zero;
  const ladder *steps = ladder_of(dtype);
  int code = nearest_code(steps, fabsl(value));
  if (saturate && code == steps->last) code--;
  if (has_one_zero && code == 0) return 0;
  return (signbit(value) ? sign_bit(dtype) : 0) | (uint64_t)code;
}

static uint64_t integer_bits(tensa_dtype dtype, number value, bool saturate) {
  if (isnan(value.real)) return 0;
  if (saturate || !value.is_integer)
    value.real = clamp(value.real, tensa_dtypes[dtype].lowest, tensa_dtypes[dtype].highest);
  return value.real < 0 ? (uint64_t)(int64_t)value.real : (uint64_t)value.real;
}

static number decode_part(tensa_dtype dtype, const void *from) {
  if (dtype == TENSA_FLOAT32) return real_number(*(const float *)from);
  if (dtype == TENSA_FLOAT64) return real_number(*(const double *)from);
  uint64_t bits = 0;
  for (size_t i = 0; i < size_of(dtype); i++) bits |= (uint64_t)((const uint8_t *)from)[i] << 8 * i;
  if (ladder_of(dtype)) return real_number(narrow_value(dtype, bits));
  number value = wrapping_number(bits);
  if (tensa_dtypes[dtype].lowest < 0 && bits & sign_bit(dtype))
    value.real -= 2.0L * sign_bit(dtype);
  return value;
}

number decode(tensa_dtype dtype, const void *from) {
  tensa_dtype part = tensa_dtypes[dtype].part;
  number value = decode_part(part, from);
  if (part != dtype) value.imag = decode_part(part, (const char *)from + size_of(part)).real;
  return value;
}

static void encode_part(number value, tensa_dtype dtype, bool saturate, void *to) {
  if (dtype == TENSA_BOOL) {
    *(uint8_t *)to = value.real != 0 || value.imag != 0;
  } else if (dtype == TENSA_FLOAT32) {
    *(float *)to = (float)(saturate ? clamp(value.real, -FLT_MAX, FLT_MAX) : value.real);
  } else if (dtype == TENSA_FLOAT64) {
    *(double *)to = (double)(saturate ? clamp(value.real, -DBL_MAX, DBL_MAX) : value.real);
  } else {
    uint64_t bits = ladder_of(dtype) ? narrow_bits(dtype, value.real, saturate)
                                     : integer_bits(dtype, value, saturate);
    memcpy(to, &bits, size_of(dtype));
  }
}

void encode(number value, tensa_dtype dtype, bool saturate, void *to) {
  tensa_dtype part = tensa_dtypes[dtype].part;
  encode_part(value, part, saturate, to);
  if (part != dtype)
    encode_part(real_number(value.imag), part, saturate, (char *)to + size_of(part));
}

void *address_at(const tensa_tensor *view, int64_t position) {
  int64_t offset = 0;
  for (int axis = view->shape.ndim - 1; axis >= 0; axis--) {
    offset += position % view->shape.size[axis] * view->strides[axis];
    position /= view->shape.size[axis];
  }
  return (char *)tensa_host_data(view) + offset * (int64_t)size_of(view->dtype);
}

number number_at(const tensa_tensor *view, int64_t position) {
  return decode(view->dtype, address_at(view, position));
}
