// core/formulas/primitives.inc, for a device that flushes float32 subnormals to zero.

static inline float negate_float32(float a) { return as_float(as_uint(a) ^ SIGN_BIT); }
static inline float absolute_float32(float a) { return as_float(magnitude_bits(a)); }

static inline float copy_sign_float32(float a, float b) {
  return as_float(magnitude_bits(a) | sign_of(b));
}

// Below 2^-100. Added to anything larger, a subnormal is rounded away, and none can result.
static inline bool is_tiny(float a) { return magnitude_bits(a) < (127U - 100) << 23; }

// A tiny number times 2^149: a whole count of the smallest subnormal.
static inline float to_steps(float a) {
  uint bits = magnitude_bits(a);
  return as_float(sign_of(a) |
                  (bits < LEADING_BIT ? as_uint((float)(int)bits) : bits + (149U << 23)));
}

static inline float from_steps(float steps) {
  float count = fabs(steps);
  return as_float(sign_of(steps) |
                  (count < 0x1p23F ? (uint)(int)count : as_uint(count) - (149U << 23)));
}

static inline float add_float32(float a, float b) {
  return is_tiny(a) && is_tiny(b) ? from_steps(to_steps(a) + to_steps(b)) : a + b;
}

static inline float subtract_float32(float a, float b) { return add_float32(a, negate_float32(b)); }

static inline float multiply_float32(float a, float b) {
  float product = a * b;
  if (avoids_subnormals(a, b, product)) return product;
  if (!is_ordinary(a) || !is_ordinary(b)) return sign_or_special(a) * sign_or_special(b);
  float_parts x = parts_of(a), y = parts_of(b);
  ulong exact = (ulong)x.significand * y.significand;
  return nearest_float(sign_of(a) ^ sign_of(b), (uint)(exact >> 18) | ((exact & 0x3ffff) != 0),
                       x.exponent + y.exponent + 18);
}

// Long division, eight bits at a time.
static inline float remainder_inward_float32(float a, float b) {
  if (isnan(b) || magnitude_bits(b) == 0 || !isfinite(a)) return NAN;
  if (magnitude_bits(a) < magnitude_bits(b)) return a;
  float_parts x = parts_of(a), y = parts_of(b);
  uint rest = x.significand % y.significand;
  for (int left = x.exponent - y.exponent; left > 0; left -= 8)
    rest = (rest << min(left, 8)) % y.significand;
  return rest == 0 ? as_float(sign_of(a)) : nearest_float(sign_of(a), rest, y.exponent);
}

// Replaces a subnormal by a normal number of the same sign that is nearly as small.
static inline float lifted(float a) {
  return as_float(as_uint(a) | (is_subnormal(a) ? LEADING_BIT : 0));
}

static inline float round_down_float32(float a) { return floor(lifted(a)); }
static inline float round_up_float32(float a) { return ceil(lifted(a)); }
static inline float round_inward_float32(float a) { return trunc(lifted(a)); }
static inline float round_even_float32(float a) { return rint(lifted(a)); }

// Integers in the order of the numbers, with both zeros at 0.
static inline int rank_of(float a) {
  return sign_of(a) ? -(int)magnitude_bits(a) : (int)magnitude_bits(a);
}

static inline bool are_ordered(float a, float b) {
  return max(magnitude_bits(a), magnitude_bits(b)) <= FLOAT32_INFINITY;
}

static inline uchar eq_float32(float a, float b) {
  return are_ordered(a, b) && rank_of(a) == rank_of(b);
}

static inline uchar lt_float32(float a, float b) {
  return are_ordered(a, b) && rank_of(a) < rank_of(b);
}

static inline uchar le_float32(float a, float b) {
  return are_ordered(a, b) && rank_of(a) <= rank_of(b);
}

static inline uchar ne_float32(float a, float b) { return !eq_float32(a, b); }
static inline uchar gt_float32(float a, float b) { return lt_float32(b, a); }
static inline uchar ge_float32(float a, float b) { return le_float32(b, a); }
