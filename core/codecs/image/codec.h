// What the image formats have in common.
#ifndef TENSA_CODECS_IMAGE_CODEC_H
#define TENSA_CODECS_IMAGE_CODEC_H

#include <stdio.h>

#include "codecs/image/image_file.h"
#include "io/bytes.h"

// An image as its file stores it: row-major gray, gray and alpha, RGB or RGBA, in uint8 or uint16
// with white at the top of the range. A decoder saves a pass by giving what the options ask for.
typedef struct {
  tensa_tensor pixels;
  int orientation; // EXIF's 1 to 8; anything else means as stored
} stored_image;

typedef tensa_status image_decoder(byte_span file, const tensa_image_options *options,
                                   stored_image *out);
image_decoder decode_jpeg, decode_png, decode_webp, decode_bmp, decode_netpbm;
image_decoder decode_avif, decode_gif, decode_heif,
    decode_tiff; // a plugin exports a pointer to one

// These take a row-major CPU tensor {height, width, channels} that the format can hold, and a
// stream in memory.
tensa_status encode_jpeg(const tensa_tensor *pixels, int quality, FILE *stream);
tensa_status encode_png(const tensa_tensor *pixels, FILE *stream);

// Gives the image the background, mode and dtype that the options ask for.
tensa_status convert_pixels(tensa_tensor *pixels, const tensa_image_options *options);

// Rearranges a view of {height, width, ...}.
void turn_upright(tensa_tensor *view, int orientation);

// The part of an allocated image that the caller will read, in the stored orientation.
tensa_status choose_region(const stored_image *image, const tensa_image_options *options,
                           image_region *out);

tensa_status check_pixel_limit(int64_t height, int64_t width, const tensa_image_options *options);

// Applies the pixel limit first. If pixels may be missing, they start as opaque black.
tensa_status allocate_pixels(int64_t height, int64_t width, int channels, tensa_dtype dtype,
                             const tensa_image_options *options, tensa_tensor *out);

// Fails unless the options accept missing pixels.
tensa_status report_truncated(const char *format, const tensa_image_options *options);

static inline int color_channels(const tensa_image_options *options) {
  return options->mode == TENSA_RGBA ? 4 : 3;
}

static inline uint8_t *pixel_row(const tensa_tensor *pixels, int64_t row) {
  uint8_t *first = tensa_host_data(pixels);
  return first + row * pixels->strides[0] * tensa_dtypes[pixels->dtype].size;
}

// For code that serves both dtypes: a wide sample is a uint16.
static inline uint32_t get_sample(const void *samples, int64_t at, bool is_wide) {
  return is_wide ? ((const uint16_t *)samples)[at] : ((const uint8_t *)samples)[at];
}

static inline void set_sample(void *samples, int64_t at, bool is_wide, uint32_t value) {
  if (is_wide)
    ((uint16_t *)samples)[at] = (uint16_t)value;
  else
    ((uint8_t *)samples)[at] = (uint8_t)value;
}

// From a row of samples of up to 16 bits each, packed with the highest bit first.
static inline uint32_t packed_sample(const uint8_t *row, int64_t at, int depth) {
  if (depth == 8) return row[at];
  int64_t first_bit = at * depth, end = (first_bit + depth + 7) / 8;
  uint32_t bits = 0;
  for (int64_t byte = first_bit / 8; byte < end; byte++) bits = bits << 8 | row[byte];
  return bits >> (8 * end - first_bit - depth) & ((1U << depth) - 1);
}

#endif
