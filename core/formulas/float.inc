// Formulas for the float type T, in terms of primitives.inc and division.inc.

static inline T F(where)(uint8_t condition, T a, T b) { return condition ? a : b; }

static inline uint8_t F(is_nan)(T a) { return isnan(a) != 0; }
static inline uint8_t F(is_infinite)(T a) { return fabs(a) == (T)INFINITY; }
static inline uint8_t F(is_finite)(T a) { return fabs(a) < (T)INFINITY; }
static inline uint8_t F(is_nonzero)(T a) { return F(ne)(a, 0); }

// Takes the sign of the divisor. `rest` is fmod(a, b).
static inline T F(modulo_from)(T rest, T b) {
  if (F(eq)(rest, 0)) return F(copy_sign)(0, b);
  return F(lt)(rest, 0) != F(lt)(b, 0) ? F(add)(rest, b) : rest;
}

// floor(a / b) is one too high when the division rounds up to a whole number, as in 1 // 0.1.
// Taking the exact remainder away first leaves a quotient that is nearly whole, so never subnormal.
static inline T F(floor_divide_from)(T rest, T a, T b) {
  T quotient = F(divide)(F(subtract)(a, rest), b);
  if (F(ne)(rest, 0) && F(lt)(rest, 0) != F(lt)(b, 0)) quotient -= 1;
  if (quotient == 0) return F(copy_sign)(0, F(divide)(a, b));
  T whole = floor(quotient);
  return quotient - whole > (T)0.5F ? whole + 1 : whole;
}

static inline T F(modulo)(T a, T b) { return F(modulo_from)(F(remainder_inward)(a, b), b); }

static inline T F(floor_divide)(T a, T b) {
  return F(eq)(b, 0) ? F(divide)(a, b) : F(floor_divide_from)(F(remainder_inward)(a, b), a, b);
}

static inline T F(minimum)(T a, T b) {
  T lesser = F(lt)(a, b) ? a : b;
  return a != a ? a : lesser;
}

static inline T F(maximum)(T a, T b) {
  T greater = F(gt)(a, b) ? a : b;
  return a != a ? a : greater;
}

static inline T F(min_number)(T a, T b) {
  T lesser = F(lt)(a, b) ? a : b;
  return b != b ? a : lesser;
}

static inline T F(max_number)(T a, T b) {
  T greater = F(gt)(a, b) ? a : b;
  return b != b ? a : greater;
}

static inline T F(signum)(T a) { return a != a ? a : (T)(F(gt)(a, 0) - F(lt)(a, 0)); }

static inline float F(round_odd)(T a) {
#ifdef HAS_FLOAT64
  if (sizeof a == 8) return odd_float_from_double(a);
#endif
  return (float)a;
}
