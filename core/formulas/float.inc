// Formulas for the float type T.

static inline T F(add)(T a, T b) { return a + b; }
static inline T F(subtract)(T a, T b) { return a - b; }
static inline T F(multiply)(T a, T b) { return a * b; }
static inline T F(divide)(T a, T b) { return (T)(EXACT(a) / b); }
static inline T F(square_root)(T a) { return (T)sqrt(EXACT(a)); }
static inline T F(where)(uint8_t condition, T a, T b) { return condition ? a : b; }
static inline T F(negate)(T a) { return -a; }
static inline T F(copy_sign)(T a, T b) { return copysign(a, b); }

// Takes the sign of the divisor. `rest` is fmod(a, b).
static inline T F(modulo_from)(T rest, T b) {
  if (rest == 0) return copysign((T)0, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

// floor(a / b) is one too high when the division rounds up to a whole number, as in 1 // 0.1.
// Taking the exact remainder away first leaves a quotient that is nearly whole.
static inline T F(floor_divide_from)(T rest, T a, T b) {
  T quotient = F(divide)(a - rest, b);
  if (rest != 0 && (rest < 0) != (b < 0)) quotient -= 1;
  if (quotient == 0) return copysign((T)0, a / b);
  T whole = floor(quotient);
  return quotient - whole > (T)0.5F ? whole + 1 : whole;
}

static inline T F(modulo)(T a, T b) { return F(modulo_from)(fmod(a, b), b); }

static inline T F(floor_divide)(T a, T b) {
  return b == 0 ? a / b : F(floor_divide_from)(fmod(a, b), a, b);
}

static inline T F(minimum)(T a, T b) {
  T lesser = a < b ? a : b;
  return a != a ? a : lesser;
}

static inline T F(maximum)(T a, T b) {
  T greater = a > b ? a : b;
  return a != a ? a : greater;
}

static inline T F(absolute)(T a) { return fabs(a); }
static inline T F(signum)(T a) { return a != a ? a : (T)((a > 0) - (a < 0)); }
static inline T F(round_down)(T a) { return floor(a); }
static inline T F(round_up)(T a) { return ceil(a); }
static inline T F(round_inward)(T a) { return trunc(a); }
static inline T F(round_even)(T a) { return rint(a); }

static inline uint8_t F(eq)(T a, T b) { return a == b; }
static inline uint8_t F(ne)(T a, T b) { return a != b; }
static inline uint8_t F(lt)(T a, T b) { return a < b; }
static inline uint8_t F(le)(T a, T b) { return a <= b; }
static inline uint8_t F(gt)(T a, T b) { return a > b; }
static inline uint8_t F(ge)(T a, T b) { return a >= b; }
static inline uint8_t F(is_nan)(T a) { return isnan(a) != 0; }
static inline uint8_t F(is_infinite)(T a) { return fabs(a) == (T)INFINITY; }
static inline uint8_t F(is_finite)(T a) { return fabs(a) < (T)INFINITY; }
static inline uint8_t F(is_nonzero)(T a) { return a != 0; }

static inline float F(round_odd)(T a) {
#ifdef HAS_FLOAT64
  if (sizeof a == 8) return odd_float_from_double(a);
#endif
  return (float)a;
}
