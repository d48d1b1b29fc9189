// Formulas for the complex type T, whose parts x and y are of type PART.
// The other complex operations are composed from real ones, in core/plan/complex.c.

static inline PART F(real_part)(T a) { return a.x; }
static inline PART F(imag_part)(T a) { return a.y; }

static inline T F(from_parts)(PART x, PART y) {
  T pair = {x, y};
  return pair;
}

static inline T F(add)(T a, T b) { return F(from_parts)(a.x + b.x, a.y + b.y); }
static inline T F(subtract)(T a, T b) { return F(from_parts)(a.x - b.x, a.y - b.y); }

static inline T F(multiply)(T a, T b) {
  return F(from_parts)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

static inline T F(where)(uint8_t condition, T a, T b) {
  return F(from_parts)(condition ? a.x : b.x, condition ? a.y : b.y);
}
