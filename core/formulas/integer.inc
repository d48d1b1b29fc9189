// Formulas for the integer type T. Wrapping arithmetic goes through uint64_t, where overflow is
// defined; compilers narrow it again.

#define BITS (8 * (int)sizeof(T))
#define IS_SIGNED ((T)-1 < (T)1)
#define HIGHEST ((T)(~(uint64_t)0 >> (64 - BITS + IS_SIGNED)))
#define LOWEST ((T)~HIGHEST)

static inline uint8_t F(is_negative)(T a) { return (uint8_t)(a >> (BITS - 1) & IS_SIGNED); }

static inline T F(add)(T a, T b) { return (T)((uint64_t)a + (uint64_t)b); }
static inline T F(subtract)(T a, T b) { return (T)((uint64_t)a - (uint64_t)b); }
static inline T F(multiply)(T a, T b) { return (T)((uint64_t)a * (uint64_t)b); }
static inline T F(where)(uint8_t condition, T a, T b) { return condition ? a : b; }
static inline T F(negate)(T a) { return F(subtract)(0, a); }

// Dividing the lowest value by -1 would trap, and so would dividing by zero.
static inline T F(floor_divide)(T a, T b) {
  if (b == 0) return 0;
  if (IS_SIGNED && b == (T)-1) return F(negate)(a);
  return (T)(a / b - (a % b != 0 && F(is_negative)(a) != F(is_negative)(b)));
}

static inline T F(modulo)(T a, T b) {
  return b == 0 ? (T)0 : F(subtract)(a, F(multiply)(F(floor_divide)(a, b), b));
}

static inline T F(minimum)(T a, T b) { return a < b ? a : b; }
static inline T F(maximum)(T a, T b) { return a > b ? a : b; }
static inline T F(min_number)(T a, T b) { return F(minimum)(a, b); }
static inline T F(max_number)(T a, T b) { return F(maximum)(a, b); }
static inline T F(absolute)(T a) { return F(is_negative)(a) ? F(negate)(a) : a; }
static inline T F(signum)(T a) { return (T)((a > 0) - F(is_negative)(a)); }
static inline T F(round_down)(T a) { return a; }
static inline T F(round_up)(T a) { return a; }
static inline T F(round_inward)(T a) { return a; }
static inline T F(round_even)(T a) { return a; }

static inline uint8_t F(eq)(T a, T b) { return a == b; }
static inline uint8_t F(ne)(T a, T b) { return a != b; }
static inline uint8_t F(lt)(T a, T b) { return a < b; }
static inline uint8_t F(le)(T a, T b) { return a <= b; }
static inline uint8_t F(gt)(T a, T b) { return a > b; }
static inline uint8_t F(ge)(T a, T b) { return a >= b; }
static inline uint8_t F(is_nan)(T a) { return (void)a, 0; }
static inline uint8_t F(is_infinite)(T a) { return (void)a, 0; }
static inline uint8_t F(is_finite)(T a) { return (void)a, 1; }
static inline uint8_t F(is_nonzero)(T a) { return a != 0; }

static inline T F(bit_and)(T a, T b) { return (T)(a & b); }
static inline T F(bit_or)(T a, T b) { return (T)(a | b); }
static inline T F(bit_xor)(T a, T b) { return (T)(a ^ b); }
static inline T F(bit_not)(T a) { return (T)~a; }

// As in NumPy, a count that is negative or too large shifts everything out. Shifting by some count
// in any case, and no wider than is needed, lets these vectorise.
static inline T F(shift_left)(T a, T b) {
  T count = (T)(b & (BITS - 1));
  T shifted = BITS <= 32 ? (T)((uint32_t)a << count) : (T)((uint64_t)a << count);
  return count == b ? shifted : (T)0;
}

static inline T F(shift_right)(T a, T b) {
  T count = (T)(b & (BITS - 1));
  T shifted = (T)(a >> count);
  return count == b ? shifted : (T)-F(is_negative)(a);
}

static inline float F(round_odd)(T a) {
  if (F(is_negative)(a)) return -odd_float_from_integer(0 - (uint64_t)a);
  return odd_float_from_integer((uint64_t)a);
}

// Toward zero and clamped, with NaN as 0. The conversion only ever sees a value in range. A limit
// that the float cannot hold rounds up to a power of two, which needs a test of its own.
static inline T F(from_float32)(float a) {
  float low = (float)LOWEST, high = (float)HIGHEST;
  float raised = a > low ? a : low;
  raised = IS_SIGNED && a != a ? 0 : raised;
  if (BITS <= 16) return (T)(int32_t)(raised < high ? raised : high);
  T converted = (T)(raised < high ? raised : 0);
  return raised < high ? converted : HIGHEST;
}

#ifdef HAS_FLOAT64
static inline T F(from_float64)(double a) {
  double low = (double)LOWEST, high = (double)HIGHEST;
  double raised = a > low ? a : low;
  raised = IS_SIGNED && a != a ? 0 : raised;
  if (BITS <= 32) return (T)(raised < high ? raised : high);
  return raised < high ? (T)raised : HIGHEST;
}
#endif

#undef BITS
#undef IS_SIGNED
#undef HIGHEST
#undef LOWEST
