// `//`, `%` and `>>` of the integer type T, in forms that vectorise. The first two go through
// floats.
//
// a // b is the whole number nearest to (a + h - b / 2) / b, where h is a half with the sign of b.
// That value is at least 1 / (2 |b|) away from a tie, so while the operands leave the float a few
// bits to spare, no rounding error can change it. Adding ROUNDER leaves it in the low bits.

SPECIALISED T F(quick_quotient)(T a, T b) {
  if (sizeof(T) <= 2) {
    const float divisor = (float)b, ROUNDER = 0x1.8p23F;
    float centred = (float)a + (copysign(0.5F, divisor) - divisor / 2);
    return (T)(as_uint(centred * (1 / divisor) + ROUNDER) & -(uint32_t)(b != 0));
  }
  // The way back serves 64-bit operands as well, which vectors cannot convert.
  const double ROUNDER = 0x1.8p52;
  double dividend = as_double(as_ulong(ROUNDER) + (uint64_t)a) - ROUNDER;
  double divisor = as_double(as_ulong(ROUNDER) + (uint64_t)b) - ROUNDER;
  double centred = dividend + (copysign(0.5, divisor) - divisor / 2);
  uint64_t quotient = as_ulong(centred * (1 / divisor) + ROUNDER) - as_ulong(ROUNDER);
  return (T)(quotient & -(uint64_t)(b != 0));
}

SPECIALISED T F(quick_remainder)(T a, T b) {
  return (T)(F(subtract)(a, F(multiply)(F(quick_quotient)(a, b), b)) & -(T)(b != 0));
}

static bool F(are_small)(const T *values, int64_t count) {
  enum { SMALL_BITS = 48 };
  const uint64_t lift = (T)-1 < (T)1 ? UINT64_C(1) << (SMALL_BITS - 1) : 0;
  uint64_t seen = 0;
  for (int64_t i = 0; sizeof(T) == 8 && i < count; i++) seen |= (uint64_t)values[i] + lift;
  return seen >> SMALL_BITS == 0;
}

LOOP2(F(quick_quotients), T, T, F(quick_quotient))
LOOP2(F(quick_remainders), T, T, F(quick_remainder))
LOOP_WITH_ONE(F(quick_quotients_one), F(quick_quotient))
LOOP_WITH_ONE(F(quick_remainders_one), F(quick_remainder))
DEFINE_WITH_ONE(FLOOR_DIVIDE, floor_divide)
DEFINE_WITH_ONE(MODULO, modulo)

#define QUICK_IF_SMALL(name, quick, careful, divisors)                                             \
  static void name(void *out, const void *const *in, int64_t count) {                              \
    (F(are_small)(in[0], count) && F(are_small)(in[1], divisors) ? (quick) : (careful))(out, in,   \
                                                                                        count);    \
  }
QUICK_IF_SMALL(F(quotients), F(quick_quotients), F(floor_divide_kernel), count)
QUICK_IF_SMALL(F(remainders), F(quick_remainders), F(modulo_kernel), count)
QUICK_IF_SMALL(F(quotients_one), F(quick_quotients_one), F(floor_divide_one), 1)
QUICK_IF_SMALL(F(remainders_one), F(quick_remainders_one), F(modulo_one), 1)
#undef QUICK_IF_SMALL

// A plain loop would widen every element to an int first.
static void F(shift_right_one)(void *results, const void *const *in, int64_t count) {
  typedef T vector __attribute__((vector_size(MASKED_BYTES), aligned(1), may_alias));
  const int64_t width = sizeof(vector) / sizeof(T);
  const T *a = in[0], places = *(const T *)in[1];
  T *out = results;
  int64_t at = 0;
  for (; (uint64_t)places < 8 * sizeof(T) && at + width <= count; at += width)
    *(vector *)(out + at) = *(const vector *)(a + at) >> (int)places;
  for (; at < count; at++) out[at] = F(shift_right)(a[at], places);
}

static void F(install_quotients)(kernel_table *table) {
  table->apply[TENSA_OP_FLOOR_DIVIDE][ID] = F(quotients);
  table->apply[TENSA_OP_MODULO][ID] = F(remainders);
  table->apply_one[TENSA_OP_FLOOR_DIVIDE][ID] = F(quotients_one);
  table->apply_one[TENSA_OP_SHIFT_RIGHT][ID] = F(shift_right_one);
  table->apply_one[TENSA_OP_MODULO][ID] = F(remainders_one);
}
