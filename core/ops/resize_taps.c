// Each expression here keeps the precision and order of the tool that it matches: a weight that
// differs in its last bit can move a pixel by one level.
#include "ops/resize_taps.h"

#include "backend/resize_pass.h"
#include "base/integers.h"
#include "formulas/dialect.h"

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

static const struct {
  double (*weigh)(double distance);
  double support;
} filters[] = {
    [TENSA_BOX] = {box, 0.5},     [TENSA_BILINEAR] = {triangle, 1}, [TENSA_HAMMING] = {hamming, 1},
    [TENSA_BICUBIC] = {cubic, 2}, [TENSA_LANCZOS] = {lanczos, 3},
};

typedef struct {
  const resized_axis *axis;
  bool is_fixed_point;
  int32_t *rows;
  int64_t row_length;
} tap_table;

static int32_t float_bits(float weight) { return (int32_t)as_uint(weight); }

static int32_t pillow_weight(const tap_table *table, double weight) {
  if (!table->is_fixed_point) return float_bits((float)weight);
  return (int32_t)(weight * (1 << PILLOW_BITS) + (weight < 0 ? -0.5 : 0.5));
}

// Returns where the weights go.
static int32_t *set_span(const tap_table *table, int64_t line, int64_t first, int64_t end) {
  int32_t *row = table->rows + line * table->row_length;
  row[FIRST_TAP] = (int32_t)first;
  row[TAP_COUNT] = (int32_t)(end - first);
  return row + TAP_WEIGHTS;
}

static double step_of(const resized_axis *axis) { return (double)axis->from / (double)axis->to; }

// Shrinking widens the filter, which is what antialiases.
static double radius_of(const resized_axis *axis, tensa_filter filter) {
  return filters[filter].support * fmax(step_of(axis), 1);
}

static tensa_status fill_filtered(const tap_table *table, tensa_filter filter) {
  const resized_axis *axis = table->axis;
  TENSA_SCOPED tensa_tensor scratch = {0};
  TENSA_TRY(
      tensa_empty(&(tensa_shape){1, {table->row_length}}, TENSA_FLOAT64, tensa_cpu(), &scratch));
  double *raw = tensa_host_data(&scratch);
  double step = step_of(axis), radius = radius_of(axis, filter), narrowing = 1 / fmax(step, 1);
  for (int64_t line = 0; line < axis->count; line++) {
    double centre = ((double)(axis->first + line) + 0.5) * step, sum = 0;
    int64_t first = larger((int64_t)(centre - radius + 0.5), 0);
    int64_t end = smaller((int64_t)(centre + radius + 0.5), axis->from);
    for (int64_t tap = first; tap < end; tap++)
      sum += raw[tap - first] = filters[filter].weigh(((double)tap - centre + 0.5) * narrowing);
    int32_t *weights = set_span(table, line, first, end);
    for (int64_t tap = 0; tap < end - first; tap++)
      weights[tap] = pillow_weight(table, sum == 0 ? raw[tap] : raw[tap] / sum);
  }
  return TENSA_OK;
}

// Pillow steps along by adding, and the rounding errors that pile up decide ties.
static void fill_nearest(const tap_table *table) {
  const resized_axis *axis = table->axis;
  double step = step_of(axis), position = step / 2;
  for (int64_t line = -axis->first; line < axis->count; line++) {
    int64_t tap = smaller((int64_t)position, axis->from - 1);
    if (line >= 0) *set_span(table, line, tap, tap + 1) = pillow_weight(table, 1);
    position += step;
  }
}

static float two_tap_position(const resized_axis *axis, int64_t line, tensa_convention convention) {
  if (convention == TENSA_TENSORFLOW)
    return fmaf((float)line + 0.5F, (float)axis->from / (float)axis->to, -0.5F);
  return (float)(((double)line + 0.5) * (1 / ((double)axis->to / (double)axis->from)) - 0.5);
}

static void fill_two_taps(const tap_table *table, tensa_convention convention) {
  const resized_axis *axis = table->axis;
  int64_t last = axis->from - 1;
  for (int64_t line = 0; line < axis->count; line++) {
    float position = two_tap_position(axis, axis->first + line, convention);
    float fraction = position - floorf(position);
    int64_t below = (int64_t)floorf(position), above = below + (fraction > 0);
    // Past the top or bottom OpenCV still splits the weight, and rounds each part.
    if (!axis->is_vertical && (below < 0 || below >= last)) fraction = 0;
    int32_t *weights =
        set_span(table, line, smaller(larger(below, 0), last), smaller(above, last) + 1);
    float shares[] = {1 - fraction, fraction};
    for (int tap = 0; tap < 2; tap++)
      weights[tap] = table->is_fixed_point ? (int32_t)nearbyintf(shares[tap] * OPENCV_ONE)
                                           : float_bits(shares[tap]);
  }
}

static line_range rebase(const tap_table *table) {
  int32_t first = table->rows[FIRST_TAP], end = first;
  for (int64_t line = 0; line < table->axis->count; line++) {
    int32_t *row = table->rows + line * table->row_length;
    end = (int32_t)larger(end, row[FIRST_TAP] + row[TAP_COUNT]);
    row[FIRST_TAP] -= first;
  }
  return (line_range){first, end - first};
}

tensa_status make_taps(const resized_axis *axis, const tensa_resizing *how, bool is_fixed_point,
                       tensa_tensor *out, line_range *needed) {
  bool is_filtered = how->convention == TENSA_PILLOW && how->filter != TENSA_NEAREST;
  int64_t most_taps =
      is_filtered ? smaller((int64_t)ceil(radius_of(axis, how->filter)) * 2 + 1, axis->from) : 2;
  tensa_shape shape = {2, {axis->count, TAP_WEIGHTS + round_up_to(most_taps, 2)}};
  TENSA_TRY(tensa_empty(&shape, TENSA_INT32, tensa_cpu(), out));
  tap_table table = {axis, is_fixed_point, tensa_host_data(out), shape.size[1]};
  memset(table.rows, 0, (size_t)tensa_element_count(&shape) * sizeof *table.rows);
  if (is_filtered)
    TENSA_TRY(fill_filtered(&table, how->filter));
  else if (how->convention == TENSA_PILLOW)
    fill_nearest(&table);
  else
    fill_two_taps(&table, how->convention);
  *needed = rebase(&table);
  return TENSA_OK;
}
