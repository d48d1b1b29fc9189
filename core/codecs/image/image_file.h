// Image files. These functions may run on several threads at once.
#ifndef TENSA_CODECS_IMAGE_IMAGE_FILE_H
#define TENSA_CODECS_IMAGE_IMAGE_FILE_H

#include "io/plugins.h"
#include "tensa/tensor.h"

// Each value is a number of channels.
typedef enum { TENSA_GRAY = 1, TENSA_RGB = 3, TENSA_RGBA = 4 } tensa_image_mode;

typedef enum { TENSA_PNG, TENSA_JPEG } tensa_image_format;

enum { TENSA_DEFAULT_MAX_PIXELS = 500000000, TENSA_DEFAULT_JPEG_QUALITY = 75 };

// The bottom and the right are one past the last line.
typedef struct {
  int64_t top, left, bottom, right;
} image_region;

// For a caller that will read only part of an image. A decoder that can leave out the rest gives
// `narrow` the whole of the upright image, from 0 to its height and width.
typedef struct {
  tensa_status (*narrow)(void *context, image_region *region);
  void *context;
} region_chooser;

typedef struct {
  tensa_image_mode mode;
  tensa_dtype dtype; // uint8 or uint16
  bool upright;      // applies the EXIF orientation
  bool truncated;    // accepts an image with missing pixels
  bool has_background;
  uint8_t background[3]; // what shows through transparent pixels
  int64_t max_pixels;
  plugin_loader plugins;
  region_chooser chooser; // optional
} tensa_image_options;

// These give a row-major CPU tensor {height, width, channels}, or leave `out` as it was. With a
// chooser it may have any strides, and its pixels outside the region may be anything.
tensa_status tensa_image_load(const char *path, const tensa_image_options *options,
                              tensa_tensor *out);
tensa_status tensa_image_decode(const void *bytes, size_t size, const tensa_image_options *options,
                                tensa_tensor *out);

// Gives the file's bytes as a uint8 vector on the CPU.
tensa_status tensa_image_encode(const tensa_tensor *image, tensa_image_format format,
                                int64_t quality, tensa_tensor *out);

// The path's extension picks the format. A failure leaves any old file whole.
tensa_status tensa_image_save(const char *path, const tensa_tensor *image, int64_t quality);

#endif
