// TENSA_LIBRARY_OPS, for a device that flushes float32 subnormals to zero. Each of them needs a
// function here, which keeps the device's own away from subnormal arguments and results.

// For a function that rounds to its argument near 0.
#define LIKE_IDENTITY(name)                                                                        \
  static inline float name##_float32(float a) { return is_tiny(a) ? a : name(a); }

// For one that is the same for all tiny numbers of one sign, and is never subnormal.
#define FLAT_NEAR_ZERO(name)                                                                       \
  static inline float name##_float32(float a) { return name(lifted(a)); }

#define LOGARITHM(name, of_2_to_149)                                                               \
  static inline float name##_float32(float a) {                                                    \
    return name(is_subnormal(a) ? to_steps(a) : a) - (is_subnormal(a) ? (of_2_to_149) : 0);        \
  }

LIKE_IDENTITY(asin)
LIKE_IDENTITY(asinh)
LIKE_IDENTITY(atan)
LIKE_IDENTITY(atanh)
LIKE_IDENTITY(expm1)
LIKE_IDENTITY(log1p)
LIKE_IDENTITY(sin)
LIKE_IDENTITY(sinh)
LIKE_IDENTITY(tan)
LIKE_IDENTITY(tanh)
FLAT_NEAR_ZERO(acos)
FLAT_NEAR_ZERO(acosh)
FLAT_NEAR_ZERO(cos)
FLAT_NEAR_ZERO(cosh)
LOGARITHM(log, 103.2789299F)
LOGARITHM(log2, 149.0F)
LOGARITHM(log10, 44.85346935F)

static inline float erf_float32(float a) {
  return is_tiny(a) ? multiply_float32(a, M_2_SQRTPI_F) : erf(a);
}

static inline float exp_float32(float a) {
  const float exp_of_minus_64 = 1.603810891e-28F;
  bool underflows = a < -87.33F;
  float power = exp(underflows ? a + 64 : a);
  return underflows ? multiply_float32(power, exp_of_minus_64) : power;
}

// Where the base or the power is subnormal, its square root is not.
static inline float pow_float32(float a, float b) {
  float power = pow(lifted(a), lifted(b));
  if (isnan(power) || !is_ordinary(a) || avoids_subnormals(a, 1, power)) return power;
  float base = absolute_float32(a);
  float root =
      pow(is_subnormal(a) ? square_root_float32(base) : base, is_subnormal(a) ? b : b * 0.5F);
  bool is_odd = trunc(b) == b && trunc(b * 0.5F) != b * 0.5F;
  return copy_sign_float32(multiply_float32(root, root), is_odd ? a : 0);
}

static inline float atan2_float32(float y, float x) {
  float slope = divide_float32(y, x);
  if (!sign_of(x) && fabs(slope) < 0x1p-20F) return slope;
  // The device's own function may make subnormals out of arguments that are merely small.
  float scale = fabs(y) < 1 && fabs(x) < 1 ? 0x1p100F : 1;
  return atan2(lifted(multiply_float32(y, scale)), lifted(multiply_float32(x, scale)));
}
