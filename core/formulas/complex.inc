// Formulas for the complex type T, whose parts x and y are of type PART, named PART_DTYPE.
// The other complex operations are composed from real ones, in core/plan/complex.c.

static inline PART F(real_part)(T a) { return a.x; }
static inline PART F(imag_part)(T a) { return a.y; }

static inline T F(from_parts)(PART x, PART y) {
  T pair = {x, y};
  return pair;
}

#define OF_PARTS(name) SUFFIXED(name, PART_DTYPE)

static inline T F(add)(T a, T b) {
  return F(from_parts)(OF_PARTS(add)(a.x, b.x), OF_PARTS(add)(a.y, b.y));
}

static inline T F(subtract)(T a, T b) {
  return F(from_parts)(OF_PARTS(subtract)(a.x, b.x), OF_PARTS(subtract)(a.y, b.y));
}

static inline T F(multiply)(T a, T b) {
  PART xx = OF_PARTS(multiply)(a.x, b.x), yy = OF_PARTS(multiply)(a.y, b.y);
  PART xy = OF_PARTS(multiply)(a.x, b.y), yx = OF_PARTS(multiply)(a.y, b.x);
  return F(from_parts)(OF_PARTS(subtract)(xx, yy), OF_PARTS(add)(xy, yx));
}

#undef OF_PARTS

static inline T F(where)(uint8_t condition, T a, T b) {
  return F(from_parts)(condition ? a.x : b.x, condition ? a.y : b.y);
}
