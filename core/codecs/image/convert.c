// From the pixels that a file stores to those that were asked for, with Pillow's rounding.
#include "codecs/image/codec.h"
#include "tensa/view.h"

enum { NARROW_TO_WIDE = 0x101 }; // repeats the byte, so that white is 65535

// The BT.601 weights. They add up to 2^16, so 16-bit samples fit too.
static inline uint32_t luma(uint32_t red, uint32_t green, uint32_t blue) {
  return (19595 * red + 38470 * green + 7471 * blue + 32768) >> 16;
}

static void rgb_to_gray(const uint8_t *rgb, int64_t count, uint8_t *gray) {
  for (int64_t i = 0; i < count; i++, rgb += 3) gray[i] = (uint8_t)luma(rgb[0], rgb[1], rgb[2]);
}

static void lay_over(const uint8_t *background, uint32_t white, uint32_t *rgba) {
  for (int c = 0; c < 3; c++) {
    uint32_t behind = background[c] * (white / UINT8_MAX);
    rgba[c] = (rgba[c] * rgba[3] + behind * (white - rgba[3]) + white / 2) / white;
  }
  rgba[3] = white;
}

// Computes in 16 bits only if both images have them.
static void convert_any(const tensa_tensor *stored, const tensa_image_options *options,
                        const tensa_tensor *result) {
  const void *from = tensa_host_data(stored);
  void *to = tensa_host_data(result);
  bool from_wide = stored->dtype == TENSA_UINT16, to_wide = result->dtype == TENSA_UINT16;
  int shift = from_wide && !to_wide ? 8 : 0, channels = (int)stored->shape.size[2];
  uint32_t white = from_wide && to_wide ? UINT16_MAX : UINT8_MAX;
  uint32_t scale = to_wide && !from_wide ? NARROW_TO_WIDE : 1;
  int64_t count = stored->shape.size[0] * stored->shape.size[1], mode = options->mode;
  for (int64_t i = 0; i < count; i++) {
    uint32_t rgba[4] = {[3] = white};
    for (int c = 0; c < 3; c++)
      rgba[c] = get_sample(from, i * channels + (channels > 2 ? c : 0), from_wide) >> shift;
    if (channels % 2 == 0) rgba[3] = get_sample(from, (i + 1) * channels - 1, from_wide) >> shift;
    if (options->has_background) lay_over(options->background, white, rgba);
    if (mode == TENSA_GRAY) rgba[0] = luma(rgba[0], rgba[1], rgba[2]);
    for (int c = 0; c < mode && c < 4; c++) set_sample(to, i * mode + c, to_wide, rgba[c] * scale);
  }
}

tensa_status convert_pixels(tensa_tensor *pixels, const tensa_image_options *options) {
  int64_t height = pixels->shape.size[0], width = pixels->shape.size[1];
  int64_t channels = pixels->shape.size[2];
  bool keeps_values =
      pixels->dtype == options->dtype && !(options->has_background && channels % 2 == 0);
  if (keeps_values && channels == options->mode) return TENSA_OK;
  TENSA_SCOPED tensa_tensor stored = {0};
  tensa_share(pixels, &stored);
  tensa_shape shape = {3, {height, width, options->mode}};
  TENSA_TRY(tensa_empty(&shape, options->dtype, tensa_cpu(), pixels));
  if (keeps_values && stored.dtype == TENSA_UINT8 && channels == 3 && options->mode == TENSA_GRAY)
    rgb_to_gray(tensa_host_data(&stored), height * width, tensa_host_data(pixels));
  else
    convert_any(&stored, options, pixels);
  return TENSA_OK;
}

typedef struct {
  bool transposes, flips_rows, flips_columns; // in that order
} turn;

static turn turn_of(int orientation) {
  static const turn turns[] = {
      [2] = {false, false, true}, [3] = {false, true, true}, [4] = {false, true, false},
      [5] = {true, false, false}, [6] = {true, false, true}, [7] = {true, true, true},
      [8] = {true, true, false},
  };
  return turns[orientation < 0 || orientation > 8 ? 0 : orientation];
}

void turn_upright(tensa_tensor *view, int orientation) {
  turn steps = turn_of(orientation);
  if (steps.transposes) tensa_move_axis(view, 0, 1);
  if (steps.flips_rows) tensa_flip(view, 0);
  if (steps.flips_columns) tensa_flip(view, 1);
}

tensa_status choose_region(const stored_image *image, const tensa_image_options *options,
                           image_region *out) {
  turn steps = turn_of(options->upright ? image->orientation : 0);
  const int64_t *stored = image->pixels.shape.size;
  int64_t height = stored[steps.transposes], width = stored[!steps.transposes];
  image_region at = {0, 0, height, width};
  if (options->chooser.narrow) TENSA_TRY(options->chooser.narrow(options->chooser.context, &at));
  if (steps.flips_rows) at = (image_region){height - at.bottom, at.left, height - at.top, at.right};
  if (steps.flips_columns)
    at = (image_region){at.top, width - at.right, at.bottom, width - at.left};
  *out = steps.transposes ? (image_region){at.left, at.top, at.right, at.bottom} : at;
  return TENSA_OK;
}
