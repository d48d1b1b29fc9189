// One pass of a resize, with a work-item to each output element. Strides are in elements.
typedef struct {
  long offset, image_stride, row_stride;
} image_layout;

typedef struct {
  long formula, is_vertical, count, height, row_length, channels, taps_stride;
  image_layout in, out;
} pass_layout;

static inline uchar blend_bytes(global const uchar *in, long step, global const int *taps) {
  int sum = PILLOW_HALF;
  for (int tap = 0; tap < taps[TAP_COUNT]; tap++) sum += in[tap * step] * taps[TAP_WEIGHTS + tap];
  return pillow_level(sum);
}

static inline float blend_floats(global const float *in, long step, global const int *taps) {
  float sum = multiply_float32(in[0], as_float(taps[TAP_WEIGHTS]));
  for (int tap = 1; tap < taps[TAP_COUNT]; tap++)
    sum = add_float32(sum, multiply_float32(in[tap * step], as_float(taps[TAP_WEIGHTS + tap])));
  return sum;
}

kernel void resize(pass_layout pass, global const uchar *bytes, global const int *taps,
                   global T *out) {
  long item = ITEM;
  if (item >= pass.count) return;
  long line = item / pass.row_length, along = item - line * pass.row_length;
  long image = line / pass.height, row = line - image * pass.height;
  long column = along / pass.channels;
  taps += (pass.is_vertical ? row : column) * pass.taps_stride;
  out += pass.out.offset + image * pass.out.image_stride + row * pass.out.row_stride + along;

  long step = pass.is_vertical ? pass.in.row_stride : pass.channels;
  long a = pass.in.offset + image * pass.in.image_stride + taps[FIRST_TAP] * step +
           (pass.is_vertical ? along : row * pass.in.row_stride + along - column * pass.channels);
  long b = taps[TAP_COUNT] > 1 ? a + step : a;
  int a_weight = taps[TAP_WEIGHTS], b_weight = taps[TAP_WEIGHTS + 1];
  global const ushort *shorts = (global const ushort *)bytes;
  global const float *floats = (global const float *)bytes;
  switch (pass.formula) {
    case PILLOW_BYTES: *out = blend_bytes(bytes + a, step, taps); break;
    case OPENCV_ACROSS: *out = opencv_across(bytes[a], bytes[b], a_weight, b_weight); break;
    case OPENCV_DOWN: *out = opencv_down(shorts[a], shorts[b], a_weight, b_weight); break;
    case WEIGH_FLOATS: *out = blend_floats(floats + a, step, taps); break;
    case LERP_FLOATS: *out = interpolate(floats[a], floats[b], as_float(b_weight)); break;
    case LERP_BYTES: *out = interpolate(bytes[a], bytes[b], as_float(b_weight)); break;
  }
}
