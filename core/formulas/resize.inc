// One pass of a resize makes each output line out of a few consecutive input lines, its taps.

typedef enum {
  PILLOW_BYTES,  // uint8 to uint8, weights in fixed point
  OPENCV_ACROSS, // uint8 to uint16, two taps
  OPENCV_DOWN,   // and back to uint8
  WEIGH_FLOATS,  // float32 to float32, adding the products in order
  LERP_FLOATS,   // float32 to float32, two taps
  LERP_BYTES,    // the same, from uint8
  RESIZE_FORMULA_COUNT
} resize_formula;

// The columns of a table of taps, which has a row of int32 for each output line. Float weights are
// stored as their bits. Zeros pad the weights to an even number. Where a two-tap formula has a
// count of 1, both taps are that one line.
enum { FIRST_TAP, TAP_COUNT, TAP_WEIGHTS };

enum { PILLOW_BITS = 22, PILLOW_HALF = 1 << (PILLOW_BITS - 1), OPENCV_BITS = 11 };

// The sum starts from PILLOW_HALF.
static inline uint8_t pillow_level(int32_t sum) {
  int32_t level = sum >> PILLOW_BITS;
  return (uint8_t)(level < 0 ? 0 : level > 255 ? 255 : level);
}

static inline uint16_t opencv_across(uint8_t a, uint8_t b, uint16_t a_weight, uint16_t b_weight) {
  return (uint16_t)((a * a_weight + b * b_weight) >> 4);
}

static inline uint8_t opencv_down(uint16_t a, uint16_t b, uint16_t a_weight, uint16_t b_weight) {
  return (uint8_t)(((a * a_weight >> 16) + (b * b_weight >> 16) + 2) >> 2);
}

static inline float interpolate(float a, float b, float b_weight) {
  return add_float32(a, multiply_float32(subtract_float32(b, a), b_weight));
}
