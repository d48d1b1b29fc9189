// Each expression here keeps the precision and order of the tool that it matches: a weight that
// differs in its last bit can move a pixel by one level.
#include "ops/resize_conventions.h"

#include "base/integers.h"
#include "formulas/dialect.h"

const char *const tensa_filter_names[] = {"bilinear", "nearest", "box", "hamming",
                                          "bicubic",  "lanczos", NULL};
const char *const tensa_convention_names[] = {"pillow", "pillow13",   "torchvision",
                                              "opencv", "tensorflow", NULL};

// ---- Filters

static double box(double x) { return x > -0.5 && x <= 0.5 ? 1 : 0; }
static double triangle(double x) { return fmax(1 - fabs(x), 0); }
static double sinc(double x) { return x == 0 ? 1 : sin(x * M_PI) / (x * M_PI); }
static double lanczos(double x) { return x >= -3 && x < 3 ? sinc(x) * sinc(x / 3) : 0; }

static double hamming(double x) {
  if (x == 0) return 1;
  return fabs(x) < 1 ? sinc(x) * (0.54F + 0.46F * cos(x * M_PI)) : 0;
}

static double cubic(double x) {
  double t = fabs(x);
  if (t < 1) return (1.5 * t - 2.5) * t * t + 1;
  return t < 2 ? (((t - 5) * t + 8) * t - 4) * -0.5 : 0;
}

static const double supports[] = {[TENSA_BOX] = 0.5,
                                  [TENSA_BILINEAR] = 1,
                                  [TENSA_HAMMING] = 1,
                                  [TENSA_BICUBIC] = 2,
                                  [TENSA_LANCZOS] = 3};

static double weigh(tensa_filter filter, double distance) {
  if (filter == TENSA_BICUBIC) return cubic(distance);
  if (filter == TENSA_BILINEAR) return triangle(distance);
  return (filter == TENSA_BOX ? box : filter == TENSA_HAMMING ? hamming : lanczos)(distance);
}

// The cubic that PyTorch uses when it does not antialias.
static double sharper_cubic(double x) {
  double t = fabs(x);
  return t < 1 ? (1.25 * t - 2.25) * t * t + 1 : (((t - 5) * t + 8) * t - 4) * -0.75;
}

// ---- Taps

static double step_of(const resized_axis *axis) { return (double)axis->from / (double)axis->to; }
static float float_step_of(const resized_axis *axis) { return (float)axis->from / (float)axis->to; }

static void pick(tap_walk *walk, double position) {
  walk->first = smaller((int64_t)position, walk->axis->from - 1);
  walk->count = 1;
  walk->weights[0] = 1;
}

// Pillow steps along by adding, and the rounding errors that pile up decide ties.
static void pillow_nearest(tap_walk *walk) {
  double step = step_of(walk->axis);
  if (walk->sum.line == 0) walk->sum.position = step / 2;
  for (; walk->sum.line < walk->line; walk->sum.line++) walk->sum.position += step;
  pick(walk, walk->sum.position);
}

static void torch_nearest(tap_walk *walk) {
  pick(walk, (float)(((double)walk->line + 0.5) * float_step_of(walk->axis)));
}

// Shrinking widens the filter, which is what antialiases. At a border the weights that are left
// are scaled up to make 1.
static void spread_filter(tap_walk *walk, double centre, double step) {
  double radius = supports[walk->filter] * fmax(step, 1), narrowing = 1 / fmax(step, 1);
  walk->first = larger((int64_t)(centre - radius + 0.5), 0);
  walk->count = smaller((int64_t)(centre + radius + 0.5), walk->axis->from) - walk->first;
  double sum = 0;
  for (int64_t tap = 0; tap < walk->count; tap++)
    sum += walk->weights[tap] =
        weigh(walk->filter, ((double)(walk->first + tap) - centre + 0.5) * narrowing);
  for (int64_t tap = 0; tap < walk->count && sum != 0; tap++) walk->weights[tap] /= sum;
}

static void pillow_filtered(tap_walk *walk) {
  double step = step_of(walk->axis);
  spread_filter(walk, ((double)walk->line + 0.5) * step, step);
}

// PyTorch places the lines of a float32 image in float32. Past 2^24 lines that can miss the image.
static void torch_filtered(tap_walk *walk) {
  const resized_axis *axis = walk->axis;
  double step = axis->gives_bytes ? step_of(axis) : float_step_of(axis);
  double centre = ((double)walk->line + 0.5) * step;
  spread_filter(walk, axis->gives_bytes ? centre : fmin((float)centre, (double)axis->from), step);
}

// Two or four taps, however much the image shrinks. Those past a border fall on the border's line.
static void torch_interpolated(tap_walk *walk) {
  const resized_axis *axis = walk->axis;
  double position = axis->gives_bytes ? fma((double)walk->line + 0.5, step_of(axis), -0.5)
                                      : fmaf((float)walk->line + 0.5F, float_step_of(axis), -0.5F);
  bool is_cubic = walk->filter == TENSA_BICUBIC;
  position = fmin(fmax(position, is_cubic ? -1 : 0), (double)axis->from - 0.5);
  int64_t below = (int64_t)floor(position), reach = is_cubic ? 2 : 1;
  walk->first = larger(below + 1 - reach, 0);
  walk->count = smaller(below + 1 + reach, axis->from) - walk->first;
  memset(walk->weights, 0, (size_t)walk->count * sizeof *walk->weights);
  for (int64_t tap = below + 1 - reach; tap <= below + reach; tap++) {
    double *weight = &walk->weights[smaller(larger(tap - walk->first, 0), walk->count - 1)];
    *weight += (is_cubic ? sharper_cubic : triangle)((double)tap - position);
    walk->peak = fmax(walk->peak, *weight);
  }
}

// Gives two weights even where both taps are one line.
static void split_in_two(tap_walk *walk, float position) {
  float fraction = position - floorf(position);
  int64_t below = (int64_t)floorf(position), above = below + (fraction > 0);
  int64_t last = walk->axis->from - 1;
  // Past the top or bottom OpenCV still splits the weight, and rounds each part.
  if (!walk->axis->is_vertical && (below < 0 || below >= last)) fraction = 0;
  walk->first = smaller(larger(below, 0), last);
  walk->count = smaller(above, last) + 1 - walk->first;
  walk->weights[0] = 1 - fraction;
  walk->weights[1] = fraction;
}

static void opencv_two_taps(tap_walk *walk) {
  double step = 1 / ((double)walk->axis->to / (double)walk->axis->from);
  split_in_two(walk, (float)(((double)walk->line + 0.5) * step - 0.5));
}

static void tensorflow_two_taps(tap_walk *walk) {
  split_in_two(walk, fmaf((float)walk->line + 0.5F, float_step_of(walk->axis), -0.5F));
}

int64_t most_taps(tap_rule *rule, const resized_axis *axis, tensa_filter filter) {
  if (rule != pillow_filtered && rule != torch_filtered) return filter == TENSA_BICUBIC ? 4 : 2;
  double step = rule == torch_filtered ? fmax(step_of(axis), float_step_of(axis)) : step_of(axis);
  return smaller((int64_t)ceil(supports[filter] * fmax(step, 1)) * 2 + 1, axis->from);
}

// ---- Precision

// Fewer bits than Pillow's are padded with zeros, so that one kernel serves.
static void round_away(int32_t *out, const double *weights, int64_t count, int bits) {
  for (int64_t tap = 0; tap < count; tap++)
    out[tap] = (int32_t)(weights[tap] * (1 << bits) + copysign(0.5, weights[tap])) *
               (1 << (PILLOW_BITS - bits));
}

static void round_to_even(int32_t *out, const double *weights, int64_t count, int bits) {
  for (int64_t tap = 0; tap < count; tap++)
    out[tap] = (int32_t)nearbyint(weights[tap] * (1 << bits));
}

// ---- The order of the passes

static bool is_tall_strip(const resized_axis *rows, const resized_axis *columns) {
  return rows->to < rows->from && rows->from > 100 * columns->from;
}

static bool loses_mostly_rows(const resized_axis *rows, const resized_axis *columns) {
  return rows->to < rows->from && rows->from - rows->to > 2 * (columns->from - columns->to);
}

#define PILLOW(order)                                                                              \
  {                                                                                                \
    .antialiased = {pillow_filtered, pillow_nearest,  pillow_filtered,                             \
                    pillow_filtered, pillow_filtered, pillow_filtered},                            \
    .aliased = {[TENSA_NEAREST] = pillow_nearest}, .weight_bits = PILLOW_BITS,                     \
    .to_fixed_point = round_away, .for_bytes = {PILLOW_BYTES, PILLOW_BYTES},                       \
    .for_floats = WEIGH_FLOATS, .goes_down_first = (order)                                         \
  }

const resize_convention resize_conventions[] = {
    [TENSA_PILLOW] = PILLOW(is_tall_strip),
    [TENSA_PILLOW_13] = PILLOW(loses_mostly_rows),
    [TENSA_TORCHVISION] = {.antialiased = {[TENSA_NEAREST] = torch_nearest,
                                           [TENSA_BILINEAR] = torch_filtered,
                                           [TENSA_BICUBIC] = torch_filtered,
                                           [TENSA_LANCZOS] = torch_filtered},
                           .aliased = {[TENSA_NEAREST] = torch_nearest,
                                       [TENSA_BILINEAR] = torch_interpolated,
                                       [TENSA_BICUBIC] = torch_interpolated},
                           .weight_bits = BITS_THAT_FIT,
                           .to_fixed_point = round_away,
                           .for_bytes = {PILLOW_BYTES, PILLOW_BYTES},
                           .for_floats = WEIGH_FLOATS},
    [TENSA_OPENCV] = {.aliased = {[TENSA_BILINEAR] = opencv_two_taps},
                      .weight_bits = OPENCV_BITS,
                      .to_fixed_point = round_to_even,
                      .for_bytes = {OPENCV_ACROSS, OPENCV_DOWN},
                      .for_floats = LERP_FLOATS},
    [TENSA_TENSORFLOW] = {.aliased = {[TENSA_BILINEAR] = tensorflow_two_taps},
                          .for_bytes = {LERP_BYTES, LERP_FLOATS},
                          .for_floats = LERP_FLOATS},
};

tap_rule *tap_rule_for(const tensa_resizing *how) {
  const resize_convention *convention = &resize_conventions[how->convention];
  bool antialiases = how->antialiasing == TENSA_AS_USUAL
                         ? convention->antialiased[TENSA_BILINEAR] != NULL
                         : how->antialiasing == TENSA_ANTIALIASED;
  return (antialiases ? convention->antialiased : convention->aliased)[how->filter];
}
