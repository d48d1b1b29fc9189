// Resizing, one output value at a time, by the formulas of Pillow, OpenCV and TensorFlow.
#include "tensa/resize.h"

#include <inttypes.h>
#include <math.h>

#include "families.h"

enum { ROWS = 1, COLUMNS = 2 };

// One position along an axis whose length changes.
typedef struct {
  const tensa_resizing *how;
  bool has_bytes;
  int axis;
  int64_t from, to, at;
} output_line;

static double sinc(double x) { return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x); }

static double filter_at(tensa_filter filter, double x) {
  double t = fabs(x);
  switch (filter) {
    case TENSA_BOX: return x > -0.5 && x <= 0.5;
    case TENSA_BILINEAR: return t < 1 ? 1 - t : 0;
    case TENSA_HAMMING: return t == 0 ? 1 : t < 1 ? sinc(t) * (0.54F + 0.46F * cos(M_PI * t)) : 0;
    case TENSA_BICUBIC:
      if (t < 1) return (1.5 * t - 2.5) * t * t + 1;
      return t < 2 ? (((t - 5) * t + 8) * t - 4) * -0.5 : 0;
    default: return x >= -3 && x < 3 ? sinc(x) * sinc(x / 3) : 0;
  }
}

// The input lines that make an output line, and how much each counts.
typedef struct {
  int64_t first, count;
  double *weights;
} taps;

static void find_pillow_taps(output_line line, taps *out) {
  static const double supports[] = {[TENSA_BOX] = 0.5,
                                    [TENSA_BILINEAR] = 1,
                                    [TENSA_HAMMING] = 1,
                                    [TENSA_BICUBIC] = 2,
                                    [TENSA_LANCZOS] = 3};
  double scale = (double)line.from / (double)line.to, widening = fmax(scale, 1);
  if (line.how->filter == TENSA_NEAREST) {
    double position = scale / 2;
    for (int64_t i = 0; i < line.at; i++) position += scale;
    *out = (taps){(int64_t)position, 1, out->weights};
    out->weights[0] = 1;
    return;
  }
  double centre = ((double)line.at + 0.5) * scale, radius = supports[line.how->filter] * widening;
  out->first = (int64_t)fmax(centre - radius + 0.5, 0);
  out->count = (int64_t)fmin(centre + radius + 0.5, (double)line.from) - out->first;
  double total = 0;
  for (int64_t i = 0; i < out->count; i++) {
    double distance = ((double)(out->first + i) - centre + 0.5) * (1 / widening);
    total += out->weights[i] = filter_at(line.how->filter, distance);
  }
  for (int64_t i = 0; total != 0 && i < out->count; i++) out->weights[i] /= total;
}

static double pillow_value(output_line line, const taps *used, const double *in, int64_t stride) {
  in += used->first * stride;
  if (!line.has_bytes) {
    float total = 0;
    for (int64_t i = 0; i < used->count; i++)
      total += (float)used->weights[i] * (float)in[i * stride];
    return total;
  }
  double total = 0x1p21;
  for (int64_t i = 0; i < used->count; i++)
    total += trunc(used->weights[i] * 0x1p22 + copysign(0.5, used->weights[i])) * in[i * stride];
  return fmin(fmax(floor(total / 0x1p22), 0), 255);
}

static double two_tap_value(output_line line, const double *in, int64_t stride) {
  bool is_opencv = line.how->convention == TENSA_OPENCV;
  double last = (double)line.from - 1, centre = (double)line.at + 0.5;
  float position = is_opencv ? (float)(centre * (1 / ((double)line.to / (double)line.from)) - 0.5)
                             : fmaf((float)centre, (float)line.from / (float)line.to, -0.5F);
  float below = floorf(position), fraction = position - below;
  double a = in[(int64_t)fmin(fmax(below, 0), last) * stride];
  double b = in[(int64_t)fmin(fmax(below + 1, 0), last) * stride];
  if (!is_opencv || !line.has_bytes) return (float)a + ((float)b - (float)a) * fraction;

  if (line.axis == COLUMNS && (below < 0 || below >= last)) fraction = 0;
  a *= nearbyintf((1 - fraction) * 2048);
  b *= nearbyintf(fraction * 2048);
  if (line.axis == COLUMNS) return floor((a + b) / 16);
  return floor((floor(a / 0x1p16) + floor(b / 0x1p16) + 2) / 4);
}

// Replaces float64 images, {count, height, width, channels}, with ones resized along an axis.
static void resize_axis(tensa_tensor *images, output_line line) {
  bool is_pillow = line.how->convention == TENSA_PILLOW;
  if (is_pillow && line.from == line.to) return;
  tensa_shape shape = images->shape;
  shape.size[line.axis] = line.to;
  tensa_tensor resized = new_tensor(&shape, TENSA_FLOAT64);
  TENSA_SCOPED tensa_tensor weights = new_tensor(&(tensa_shape){1, {line.from}}, TENSA_FLOAT64);
  taps used = {.weights = tensa_host_data(&weights)};
  const double *in = tensa_host_data(images);
  double *out = tensa_host_data(&resized);
  int64_t inner = shape.size[3] * (line.axis == ROWS ? shape.size[COLUMNS] : 1);
  int64_t outer = count_of(&resized) / inner / line.to;
  for (line.at = 0; line.at < line.to; line.at++) {
    if (is_pillow) find_pillow_taps(line, &used);
    for (int64_t i = 0; i < outer; i++)
      for (int64_t j = 0; j < inner; j++) {
        const double *along = in + i * line.from * inner + j;
        out[(i * line.to + line.at) * inner + j] =
            is_pillow ? pillow_value(line, &used, along, inner) : two_tap_value(line, along, inner);
      }
  }
  tensa_release(images);
  *images = resized;
}

static tensa_tensor naive_resize(const tensa_tensor *source, const tensa_resizing *how) {
  tensa_tensor images = naive_cast(source, TENSA_FLOAT64, false);
  bool has_bytes = source->dtype == TENSA_UINT8;
  output_line rows = {how, has_bytes, ROWS, source->shape.size[ROWS], how->height, 0};
  output_line columns = {how, has_bytes, COLUMNS, source->shape.size[COLUMNS], how->width, 0};
  bool rows_first =
      how->convention == TENSA_PILLOW && rows.from > 100 * columns.from && rows.to < rows.from;
  resize_axis(&images, rows_first ? rows : columns);
  resize_axis(&images, rows_first ? columns : rows);
  tensa_narrow(&images, ROWS, how->window.top, how->window.height);
  tensa_narrow(&images, COLUMNS, how->window.left, how->window.width);
  return images;
}

static int64_t any_new_side(int64_t side) {
  if (one_in(8)) return side;
  return between(1, one_in(4) ? 2 * side + 8 : side);
}

void check_resize(int64_t budget) {
  int64_t count = one_in(4) ? between(2, 3) : 1, channels = one_in(2) ? 3 : any_channel_count();
  int64_t pixels = 4 * budget / count / channels + 1;
  int64_t width = between(1, 2 * (int64_t)sqrt((double)pixels)), height = pixels / width + 1;
  tensa_resizing how = {0};
  how.height = any_new_side(height);
  how.width = any_new_side(width);
  how.window.height = one_in(3) ? between(1, how.height) : how.height;
  how.window.width = one_in(3) ? between(1, how.width) : how.width;
  how.window.top = between(0, how.height - how.window.height);
  how.window.left = between(0, how.width - how.window.width);
  if (one_in(3))
    how.convention = one_in(2) ? TENSA_OPENCV : TENSA_TENSORFLOW;
  else
    how.filter = (tensa_filter)between(TENSA_BILINEAR, TENSA_LANCZOS);

  tensa_dtype dtype = one_in(4) ? TENSA_FLOAT32 : TENSA_UINT8;
  tensa_shape shape = {4, {count, height, width, channels}};
  TENSA_SCOPED tensa_tensor source = any_view(&shape, dtype, MODERATE_VALUES, NULL), result = {0};
  note_view("source", &source);
  note("to %" PRId64 " x %" PRId64 ", tensa_filter %d, tensa_convention %d\n", how.height,
       how.width, how.filter, how.convention);
  require(tensa_resize(&source, &how, &result));

  TENSA_SCOPED tensa_tensor values = naive_resize(&source, &how);
  TENSA_SCOPED tensa_tensor wanted =
      naive_cast(&values, how.convention == TENSA_TENSORFLOW ? TENSA_FLOAT32 : dtype, false);
  expect_same(&result, &wanted);
}
