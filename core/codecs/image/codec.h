// What the image formats have in common.
#ifndef TENSA_CODECS_IMAGE_CODEC_H
#define TENSA_CODECS_IMAGE_CODEC_H

#include <stdio.h>

#include "codecs/image/image_file.h"
#include "io/bytes.h"

// An image as its file stores it. The pixels may still be RGB where gray was asked for, and uint8
// where uint16 was.
typedef struct {
  tensa_tensor pixels;
  int orientation; // EXIF's 1 to 8; anything else means as stored
} stored_image;

tensa_status decode_jpeg(byte_span file, const tensa_image_options *options, stored_image *out);
tensa_status decode_png(byte_span file, const tensa_image_options *options, stored_image *out);
tensa_status decode_webp(byte_span file, const tensa_image_options *options, stored_image *out);

// These take a row-major CPU tensor {height, width, channels} that the format can hold, and a
// stream in memory.
tensa_status encode_jpeg(const tensa_tensor *pixels, int quality, FILE *stream);
tensa_status encode_png(const tensa_tensor *pixels, FILE *stream);

tensa_status check_pixel_limit(int64_t height, int64_t width, const tensa_image_options *options);

// Applies the pixel limit first.
tensa_status allocate_pixels(int64_t height, int64_t width, int channels, tensa_dtype dtype,
                             const tensa_image_options *options, tensa_tensor *out);

static inline int color_channels(const tensa_image_options *options) {
  return options->mode == TENSA_RGBA ? 4 : 3;
}

static inline uint8_t *pixel_row(const tensa_tensor *pixels, int64_t row) {
  uint8_t *first = tensa_host_data(pixels);
  return first + row * pixels->strides[0] * tensa_dtypes[pixels->dtype].size;
}

#endif
