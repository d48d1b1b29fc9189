// The arithmetic of the float type T that all other formulas are written in. They use no operator
// on a float that could be subnormal, so a device that flushes those to zero needs only these
// replaced, by core/backend/opencl/kernels/soft_primitives.cl.

static inline T F(add)(T a, T b) { return a + b; }
static inline T F(subtract)(T a, T b) { return a - b; }
static inline T F(multiply)(T a, T b) { return a * b; }
static inline T F(remainder_inward)(T a, T b) { return fmod(a, b); }

static inline T F(negate)(T a) { return -a; }
static inline T F(absolute)(T a) { return fabs(a); }
static inline T F(copy_sign)(T a, T b) { return copysign(a, b); }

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
