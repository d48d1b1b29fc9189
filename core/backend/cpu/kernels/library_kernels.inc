// SLEEF's functions on the float type T, whose dtype is ID.

typedef F(vector) F(unary)(F(vector));
typedef F(vector) F(binary)(F(vector), F(vector));

static inline F(vector) F(load)(const void *array, int64_t at, int64_t count) {
  F(vector) lanes = {0};
  memcpy(&lanes, (const T *)array + at, (size_t)count * sizeof(T));
  return lanes;
}

// Exactly one of the two functions is given.
static inline void F(run_lanes)(F(unary) * unary, F(binary) * binary, T *out, const void *const *in,
                                int64_t at, int64_t count) {
  F(vector) a = F(load)(in[0], at, count);
  F(vector) result = unary ? unary(a) : binary(a, F(load)(in[1], at, count));
  memcpy(out + at, &result, (size_t)count * sizeof(T));
}

// The tail goes through the same vector function, so a value never depends on its position.
static inline void F(run)(F(unary) * unary, F(binary) * binary, T *out, const void *const *in,
                          int64_t count) {
  const int64_t lanes = sizeof(F(vector)) / sizeof(T);
  int64_t at = 0;
  for (; at + lanes <= count; at += lanes) F(run_lanes)(unary, binary, out, in, at, lanes);
  if (at < count) F(run_lanes)(unary, binary, out, in, at, count - at);
}

#define UNARY_FUNCTIONS(function) (F(unary) *)(function), NULL
#define BINARY_FUNCTIONS(function) NULL, (F(binary) *)(function)
#define DEFINE_KERNEL(id, name, form, ...)                                                         \
  static void F(name##_kernel)(void *out, const void *const *in, int64_t count) {                  \
    F(run)(form##_FUNCTIONS(F(SLEEF)(name)), out, in, count);                                      \
  }
#define INSTALL_KERNEL(id, name, ...) table->apply[TENSA_OP_##id][ID] = F(name##_kernel);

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
  __typeof__(powers) general = {F(SLEEF)(pow)(base, exponent)};
  for (int lane = 0; lane < LANES; lane++)
    if (exponents.each[lane] == 2) general.each[lane] = powers.each[lane];
  return general.all;
}

static void F(power_kernel)(void *out, const void *const *in, int64_t count) {
  F(run)(NULL, F(power), out, in, count);
}

static void F(install)(kernel_table *table) {
  TENSA_LIBRARY_OPS(INSTALL_KERNEL)
  table->apply[TENSA_OP_POWER][ID] = F(power_kernel);
}

#undef T
#undef DTYPE
#undef ID
