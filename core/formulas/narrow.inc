// Conversions between float32 and the narrower floats, and into float32 on the way to them.
// They rest on integer arithmetic, so a device that flushes subnormals still gets them right.

#define FLOAT32_INFINITY 0x7f800000U

static inline uint32_t at_most(uint32_t bits, uint32_t limit) {
  return bits < limit ? bits : limit;
}
static inline uint32_t magnitude_bits(float value) { return as_uint(value) & 0x7fffffffU; }

// Drops low bits, rounding to nearest with ties to even.
static inline uint32_t drop_bits(uint32_t bits, int count) {
  return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

// The magnitude in a format with fewer bits. Overflow runs on past the format's last code.
static inline uint32_t narrow_magnitude(float value, int fraction_bits, uint32_t bias) {
  uint32_t bits = magnitude_bits(value);
  int dropped = 23 - fraction_bits;
  // Floats near the anchor are one subnormal step apart, so adding it does the rounding.
  uint32_t anchor = (128 - bias + (uint32_t)dropped) << 23;
  uint32_t subnormal = as_uint(as_float(bits) + as_float(anchor)) - anchor;
  uint32_t normal = drop_bits(bits - ((127 - bias) << 23), dropped);
  return bits < (128 - bias) << 23 ? subnormal : normal;
}

// The float32 bits of a finite magnitude in such a format.
static inline uint32_t widen_magnitude(uint32_t code, int fraction_bits, uint32_t bias) {
  float step = as_float((128 - bias - (uint32_t)fraction_bits) << 23);
  uint32_t subnormal = as_uint((float)(int32_t)code * step);
  uint32_t normal = (code << (23 - fraction_bits)) + ((127 - bias) << 23);
  return code >> fraction_bits == 0 ? subnormal : normal;
}

static inline uint16_t narrow_float16(float value) {
  uint32_t bits = magnitude_bits(value);
  uint32_t number = at_most(narrow_magnitude(value, 10, 15), 0x7c00);
  uint32_t not_a_number = 0x7e00 | (bits >> 13 & 0x3ff);
  return (uint16_t)((as_uint(value) >> 16 & 0x8000) |
                    (bits > FLOAT32_INFINITY ? not_a_number : number));
}

static inline float widen_float16(uint16_t stored) {
  uint32_t code = stored & 0x7fffU;
  uint32_t special = FLOAT32_INFINITY | code << 13 | (code > 0x7c00 ? 0x400000U : 0);
  return as_float((stored & 0x8000U) << 16 |
                  (code >= 0x7c00 ? special : widen_magnitude(code, 10, 15)));
}

static inline uint16_t narrow_bfloat16(float value) {
  uint32_t bits = as_uint(value);
  return (uint16_t)(value != value ? bits >> 16 | 0x40 : drop_bits(bits, 16));
}

static inline float widen_bfloat16(uint16_t stored) { return as_float((uint32_t)stored << 16); }

static inline uint8_t narrow_float8_e5m2(float value) {
  uint32_t code = value != value ? 0x7e : at_most(narrow_magnitude(value, 2, 15), 0x7c);
  return (uint8_t)((as_uint(value) >> 24 & 0x80) | code);
}

static inline float widen_float8_e5m2(uint8_t stored) {
  return widen_float16((uint16_t)(stored << 8));
}

// This format has no infinity: its last code is NaN, and overflow lands there.
static inline uint8_t narrow_float8_e4m3fn(float value) {
  return (uint8_t)((as_uint(value) >> 24 & 0x80) | at_most(narrow_magnitude(value, 3, 7), 0x7f));
}

static inline float widen_float8_e4m3fn(uint8_t stored) {
  uint32_t code = stored & 0x7fU;
  return as_float((stored & 0x80U) << 24 |
                  (code == 0x7f ? 0x7fc00000U : widen_magnitude(code, 3, 7)));
}

// The "fnuz" formats have no infinity and one zero. The code of -0 is NaN, where overflow lands.
static inline uint8_t narrow_fnuz(float value, int fraction_bits, uint32_t bias) {
  uint32_t code = at_most(narrow_magnitude(value, fraction_bits, bias), 0x80);
  return (uint8_t)(code == 0 ? 0 : (as_uint(value) >> 24 & 0x80) | code);
}

static inline float widen_fnuz(uint8_t stored, int fraction_bits, uint32_t bias) {
  uint32_t number = (stored & 0x80U) << 24 | widen_magnitude(stored & 0x7fU, fraction_bits, bias);
  return as_float(stored == 0x80 ? 0x7fc00000U : number);
}

static inline uint8_t narrow_float8_e5m2fnuz(float value) { return narrow_fnuz(value, 2, 16); }
static inline float widen_float8_e5m2fnuz(uint8_t stored) { return widen_fnuz(stored, 2, 16); }
static inline uint8_t narrow_float8_e4m3fnuz(float value) { return narrow_fnuz(value, 3, 8); }
static inline float widen_float8_e4m3fnuz(uint8_t stored) { return widen_fnuz(stored, 3, 8); }

// Only an exponent, for the scales of blocks: powers of two from 2^-127, which is subnormal in
// float32. Ties go up. The last code is NaN, and zero, negatives and overflow land there.
static inline uint8_t narrow_float8_e8m0fnu(float value) {
  uint32_t bits = as_uint(value);
  uint32_t code = bits < 0x600000 ? 0 : (at_most(bits, FLOAT32_INFINITY) + 0x400000) >> 23;
  return (uint8_t)(bits == 0 ? 0xff : code);
}

static inline float widen_float8_e8m0fnu(uint8_t stored) {
  return as_float((uint32_t)stored << 23 | (stored == 0 || stored == 0xff ? 0x400000U : 0));
}

// Rounding to odd sets the last bit of an inexact result. Rounding that float32 again, to a
// narrower float, gives what one rounding of the original would have given.
static inline float odd_float_from_integer(uint64_t value) {
  int excess = 40 - (int)clz(value | 1);
  if (excess <= 0) return (float)value;
  uint64_t kept = value >> excess;
  return (float)((kept | (kept << excess != value)) << excess);
}
