// SLEEF's functions on the float type T, whose dtype is ID.

// Every function takes two operands here; a unary one ignores the second.
typedef F(vector) F(vector_function)(F(vector), F(vector));
typedef double F(scalar_function)(double, double);

static inline F(vector) F(load)(const T *array, int64_t count) {
  F(vector) lanes = {0};
  memcpy(&lanes, array, (size_t)count * sizeof(T));
  return lanes;
}

// The tail goes through the same vector function, so a value never depends on its position.
SPECIALISED void F(run_chunk)(F(vector_function) * fast, F(scalar_function) * careful, T *out,
                              const T *a, const T *b, int64_t count) {
  const int64_t lanes = sizeof(F(vector)) / sizeof(T);
  union {
    F(vector) vectors[CHUNK * sizeof(T) / sizeof(F(vector))];
    T each[CHUNK];
  } results;
  int64_t at = 0;
  for (; at + lanes <= count; at += lanes)
    results.vectors[at / lanes] = fast(F(load)(a + at, lanes), F(load)(b + at, lanes));
  if (at < count)
    results.vectors[at / lanes] = fast(F(load)(a + at, count - at), F(load)(b + at, count - at));

  // SLEEF overflows a little early in some functions, so libm confirms every infinity.
  int overflowed = 0;
  for (at = 0; at < count; at++) overflowed |= fabs(results.each[at]) == (T)INFINITY;
  for (at = 0; overflowed && at < count; at++)
    if (isinf(results.each[at])) results.each[at] = (T)careful(a[at], b[at]);
  memcpy(out, results.each, (size_t)count * sizeof(T));
}

SPECIALISED void F(run)(F(vector_function) * fast, F(scalar_function) * careful, T *out, const T *a,
                        const T *b, int64_t count) {
  for (int64_t at = 0; at < count; at += CHUNK)
    F(run_chunk)(fast, careful, out + at, a + at, b + at, smaller(CHUNK, count - at));
}

// clang-format off
#define UNARY_CALL(function) ((void)b, (function)(a))
#define BINARY_CALL(function) (function)(a, b)
#define UNARY_LAST 0
#define BINARY_LAST 1
#define DEFINE_KERNEL(id, name, form, ...) \
  static F(vector) F(name##_fast)(F(vector) a, F(vector) b) { return form##_CALL(F(SLEEF)(name)); } \
  static double F(name##_careful)(double a, double b) { return form##_CALL(name); } \
  static void F(name##_kernel)(void *out, const void *const *in, int64_t count) { \
    F(run)(F(name##_fast), F(name##_careful), out, in[0], in[form##_LAST], count); \
  }
#define INSTALL_KERNEL(id, name, ...) table->apply[TENSA_OP_##id][ID] = F(name##_kernel);
// clang-format on

TENSA_LIBRARY_OPS(DEFINE_KERNEL)

// x ^ 2 is common, and a product is correctly rounded and twenty times as fast.
static F(vector) F(power)(F(vector) base, F(vector) exponent) {
  enum { LANES = sizeof base / sizeof(T) };
  union {
    F(vector) all;
    T each[LANES];
  } powers = {base * base}, exponents = {exponent};
  int squares = 0;
  for (int lane = 0; lane < LANES; lane++) squares += exponents.each[lane] == 2;
  if (squares == LANES) return powers.all;
  __typeof__(powers) general = {F(pow_fast)(base, exponent)};
  for (int lane = 0; lane < LANES; lane++)
    if (exponents.each[lane] == 2) general.each[lane] = powers.each[lane];
  return general.all;
}

static void F(power_kernel)(void *out, const void *const *in, int64_t count) {
  F(run)(F(power), F(pow_careful), out, in[0], in[1], count);
}

// Adding 0 makes the root of -0 positive, as pow has it.
static void F(power_one)(void *results, const void *const *in, int64_t count) {
  const T *a = in[0], exponent = *(const T *)in[1];
  T *out = results, exponents[CHUNK];
  if (exponent == 2) {
    EACH_ELEMENT out[i] = a[i] * a[i];
    return;
  }
  if (exponent == (T)0.5) {
    EACH_ELEMENT out[i] = a[i] == -(T)INFINITY ? (T)INFINITY : sqrt(a[i]) + 0;
    return;
  }
  for (int64_t i = 0; i < smaller(CHUNK, count); i++) exponents[i] = exponent;
  for (int64_t at = 0; at < count; at += CHUNK)
    F(power_kernel)(out + at, (const void *[]){a + at, exponents}, smaller(CHUNK, count - at));
}

static void F(install)(kernel_table *table) {
  TENSA_LIBRARY_OPS(INSTALL_KERNEL)
  table->apply[TENSA_OP_POWER][ID] = F(power_kernel);
  table->apply_one[TENSA_OP_POWER][ID] = F(power_one);
}

#undef T
#undef DTYPE
#undef ID
