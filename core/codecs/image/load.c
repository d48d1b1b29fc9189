// From a file's bytes to an upright image in the mode and dtype that were asked for.
#include <stdlib.h>

#include "codecs/image/codec.h"
#include "io/media_file.h"
#include "tensa/copy.h"
#include "tensa/view.h"

static const format_set image_formats = {FORMAT_JPEG | FORMAT_PNG | FORMAT_WEBP,
                                         "a JPEG, PNG or WebP image"};

// Pillow's rounding of the BT.601 weights. They add up to 2^16, so 16-bit samples fit too.
static inline uint32_t luma(uint32_t red, uint32_t green, uint32_t blue) {
  return (19595 * red + 38470 * green + 7471 * blue + 32768) >> 16;
}

static tensa_status reduce_to_gray(tensa_tensor *pixels) {
  TENSA_SCOPED tensa_tensor color = {0};
  tensa_share(pixels, &color);
  tensa_shape shape = {3, {color.shape.size[0], color.shape.size[1], 1}};
  TENSA_TRY(tensa_empty(&shape, color.dtype, tensa_cpu(), pixels));
  int64_t count = tensa_element_count(&shape);
  if (color.dtype == TENSA_UINT8) {
    const uint8_t *rgb = tensa_host_data(&color);
    uint8_t *gray = tensa_host_data(pixels);
    for (int64_t i = 0; i < count; i++, rgb += 3) gray[i] = (uint8_t)luma(rgb[0], rgb[1], rgb[2]);
  } else {
    const uint16_t *rgb = tensa_host_data(&color);
    uint16_t *gray = tensa_host_data(pixels);
    for (int64_t i = 0; i < count; i++, rgb += 3) gray[i] = (uint16_t)luma(rgb[0], rgb[1], rgb[2]);
  }
  return TENSA_OK;
}

// Repeats each byte, so that white is 65535 whatever the depth of the file.
static tensa_status widen_to_16_bits(tensa_tensor *pixels) {
  TENSA_SCOPED tensa_tensor narrow = {0};
  tensa_share(pixels, &narrow);
  TENSA_TRY(tensa_empty(&narrow.shape, TENSA_UINT16, tensa_cpu(), pixels));
  const uint8_t *from = tensa_host_data(&narrow);
  uint16_t *to = tensa_host_data(pixels);
  int64_t count = tensa_element_count(&narrow.shape);
  for (int64_t i = 0; i < count; i++) to[i] = (uint16_t)(from[i] * 0x101);
  return TENSA_OK;
}

static void turn_upright(tensa_tensor *view, int orientation) {
  static const struct {
    bool transpose, flip_rows, flip_columns;
  } steps[] = {
      [2] = {false, false, true}, [3] = {false, true, true}, [4] = {false, true, false},
      [5] = {true, false, false}, [6] = {true, false, true}, [7] = {true, true, true},
      [8] = {true, true, false},
  };
  if (orientation < 2 || orientation > 8) return;
  if (steps[orientation].transpose) tensa_move_axis(view, 0, 1);
  if (steps[orientation].flip_rows) tensa_flip(view, 0);
  if (steps[orientation].flip_columns) tensa_flip(view, 1);
}

static tensa_status decode_stored(byte_span file, const tensa_image_options *options,
                                  stored_image *out) {
  media_format format;
  TENSA_TRY(expect_format(file, &image_formats, &format));
  switch (format) {
    case FORMAT_JPEG: return decode_jpeg(file, options, out);
    case FORMAT_PNG: return decode_png(file, options, out);
    default: return decode_webp(file, options, out);
  }
}

static tensa_status convert(stored_image *image, const tensa_image_options *options,
                            tensa_tensor *out) {
  tensa_tensor *pixels = &image->pixels;
  if (pixels->shape.size[2] != options->mode) TENSA_TRY(reduce_to_gray(pixels));
  if (pixels->dtype != options->dtype) TENSA_TRY(widen_to_16_bits(pixels));
  if (options->upright) turn_upright(pixels, image->orientation);
  TENSA_SCOPED tensa_tensor result = {0};
  TENSA_TRY(tensa_contiguous(pixels, &result));
  tensa_share(&result, out);
  return TENSA_OK;
}

tensa_status tensa_image_decode(const void *bytes, size_t size, const tensa_image_options *options,
                                tensa_tensor *out) {
  stored_image image = {0};
  tensa_status status = decode_stored((byte_span){bytes, size}, options, &image);
  if (status == TENSA_OK) status = convert(&image, options, out);
  tensa_release(&image.pixels);
  return status;
}

tensa_status tensa_image_load(const char *path, const tensa_image_options *options,
                              tensa_tensor *out) {
  media_file file;
  tensa_status status = read_media_file(path, &image_formats, &file);
  if (status == TENSA_OK) status = tensa_image_decode(file.data, file.size, options, out);
  free(file.data);
  return with_path(path, final_for_pipe(&file, status));
}
