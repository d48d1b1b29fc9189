// The kernels of remainders.c for the float type T, whose dtype is ID.
#include "formulas/float.inc"

// True if every divisor is finite and every quotient far from the largest whole numbers.
static inline bool F(are_moderate)(const T *a, const T *b, int64_t count) {
  int extremes = 0;
  for (int64_t i = 0; i < count; i++) {
    extremes |= !(fabs(a[i]) < fabs(b[i]) / (4 * EPSILON));
    extremes |= F(is_infinite)(b[i]);
  }
  return !extremes;
}

// The quotient is then right or one too far from 0, and either way what it leaves is exact.
FUSING static inline T F(quick_fmod)(T a, T b) {
  T size = fabs(b), rest = fma(-trunc(fabs(a) / size), size, fabs(a));
  return copysign(rest < 0 ? rest + size : rest, a);
}

FUSING SPECIALISED void F(in_chunks)(T *out, const T *a, const T *b, int64_t left, bool divides) {
  for (int64_t count = 0; left > 0; left -= count, out += count, a += count, b += count) {
    count = smaller(left, CHUNK);
    if (F(are_moderate)(a, b, count)) {
      EACH_ELEMENT {
        T rest = F(quick_fmod)(a[i], b[i]);
        out[i] = divides ? F(floor_divide_from)(rest, a[i], b[i]) : F(modulo_from)(rest, b[i]);
      }
    } else {
      for (int64_t i = 0; i < count; i++)
        out[i] = divides ? F(floor_divide)(a[i], b[i]) : F(modulo)(a[i], b[i]);
    }
  }
}

FUSING static void F(quotients)(void *out, const void *const *in, int64_t count) {
  F(in_chunks)(out, in[0], in[1], count, true);
}

FUSING static void F(remainders)(void *out, const void *const *in, int64_t count) {
  F(in_chunks)(out, in[0], in[1], count, false);
}

static void F(install)(kernel_table *table) {
  table->apply[TENSA_OP_FLOOR_DIVIDE][ID] = F(quotients);
  table->apply[TENSA_OP_MODULO][ID] = F(remainders);
}

#undef T
#undef DTYPE
#undef ID
#undef EPSILON
