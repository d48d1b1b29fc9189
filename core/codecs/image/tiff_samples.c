#include "codecs/image/tiff_samples.h"

#include <tiff.h>

#include "base/integers.h"

// Floats and wide or signed integers are measurements, for which no file says what white is.
static bool is_measured(const tiff_samples *kind) {
  return kind->depth > 16 || (kind->depth == 16 && kind->format == SAMPLEFORMAT_INT);
}

tensa_status check_tiff_samples(const tiff_samples *kind) {
  bool is_float = kind->format == SAMPLEFORMAT_IEEEFP;
  bool is_integer = !is_float && kind->format <= SAMPLEFORMAT_VOID;
  int deepest = kind->photometric == PHOTOMETRIC_PALETTE ? 8 : 16;
  if (is_integer && kind->depth >= 1 && kind->depth <= deepest) return TENSA_OK;
  if (kind->depth == 32 && kind->photometric <= PHOTOMETRIC_MINISBLACK && (is_float || is_integer))
    return TENSA_OK;
  return BAD_FILE("the TIFF is of an unsupported kind: %d-bit %s", kind->depth,
                  is_float ? "floats" : "samples");
}

static double measurement(const tiff_samples *kind, const void *row, int64_t at) {
  if (kind->depth == 16) return ((const int16_t *)row)[at];
  if (kind->format == SAMPLEFORMAT_IEEEFP) return ((const float *)row)[at];
  return ((const int32_t *)row)[at];
}

tensa_status read_tiff_samples(const tiff_samples *kind, const uint8_t *row, int64_t first,
                               int64_t from_step, int64_t count, void *to, int64_t to_step,
                               bool is_wide) {
  bool is_scaled = kind->depth != 8 && kind->photometric != PHOTOMETRIC_PALETTE;
  for (int64_t i = 0, at = first; i < count; i++, at += from_step) {
    uint32_t sample = 0;
    if (is_measured(kind)) {
      // Pillow clips and truncates these, which keeps the image only if they are 8-bit levels.
      double level = measurement(kind, row, at);
      if (!(level >= 0 && level <= UINT8_MAX) || level != (uint8_t)level)
        return BAD_FILE("the TIFF holds measurements such as %g, not levels from 0 to 255", level);
      sample = (uint32_t)level * (is_wide ? 0x101 : 1);
    } else {
      // libtiff puts 16-bit samples in the machine's byte order.
      sample = kind->depth == 16 ? get_sample(row, at, true) : packed_sample(row, at, kind->depth);
      if (is_scaled) sample = sample * UINT16_MAX / ((1U << kind->depth) - 1) >> (is_wide ? 0 : 8);
    }
    set_sample(to, i * to_step, is_wide, sample);
  }
  return TENSA_OK;
}

// Takes the colours and then alpha, and leaves red, green and blue, or gray, in their place.
static void interpret_pixel(const tiff_samples *kind, uint32_t white, uint32_t *pixel) {
  uint32_t first = pixel[0], alpha = pixel[kind->colors];
  for (int c = 0; kind->is_premultiplied && c < kind->colors; c++)
    pixel[c] = alpha ? (uint32_t)smaller(pixel[c] * white / alpha, white) : 0;
  if (kind->photometric == PHOTOMETRIC_MINISWHITE) pixel[0] = white - pixel[0];
  for (int c = 0; kind->photometric == PHOTOMETRIC_PALETTE && c < 3; c++)
    pixel[c] = kind->palette[c][first] >> 8;
  for (int c = 0; kind->photometric == PHOTOMETRIC_SEPARATED && c < 3; c++) {
    uint32_t paper = white - pixel[3];
    pixel[c] = paper - (pixel[c] * paper + white / 2) / white;
  }
}

tensa_status interpret_tiff_samples(const tiff_samples *kind, tensa_tensor *pixels) {
  bool is_plain =
      kind->photometric == PHOTOMETRIC_MINISBLACK || kind->photometric == PHOTOMETRIC_RGB;
  if (is_plain && !kind->is_premultiplied) return TENSA_OK;
  TENSA_SCOPED tensa_tensor stored = {0};
  tensa_share(pixels, &stored);
  int colors = kind->photometric <= PHOTOMETRIC_MINISBLACK ? 1 : 3;
  int64_t from_step = stored.shape.size[2], to_step = colors + kind->has_alpha;
  tensa_shape shape = {3, {stored.shape.size[0], stored.shape.size[1], to_step}};
  TENSA_TRY(tensa_empty(&shape, stored.dtype, tensa_cpu(), pixels));
  const void *from = tensa_host_data(&stored);
  void *to = tensa_host_data(pixels);
  bool is_wide = stored.dtype == TENSA_UINT16;
  for (int64_t i = 0; i < shape.size[0] * shape.size[1]; i++) {
    uint32_t pixel[5] = {0};
    for (int c = 0; c < from_step; c++) pixel[c] = get_sample(from, i * from_step + c, is_wide);
    uint32_t alpha = pixel[kind->colors];
    interpret_pixel(kind, is_wide ? UINT16_MAX : UINT8_MAX, pixel);
    pixel[colors] = alpha;
    for (int c = 0; c < to_step; c++) set_sample(to, i * to_step + c, is_wide, pixel[c]);
  }
  return TENSA_OK;
}
