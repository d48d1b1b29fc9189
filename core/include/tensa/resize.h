// Resizing and cropping images, {height, width, channels} or a batch of them.
#ifndef TENSA_RESIZE_H
#define TENSA_RESIZE_H

#include "tensa/tensor.h"

#pragma GCC visibility push(default)

typedef struct {
  int64_t height, width;
} tensa_extent;

// How an image's new size follows from its old one. All but the first two keep its proportions.
typedef enum {
  TENSA_FIT_UNCHANGED,
  TENSA_FIT_STRETCH,       // to `size`
  TENSA_FIT_SHORTEST_EDGE, // the long side rounds down
  TENSA_FIT_BOTH_EDGES,    // to `shortest_edge`, or less if that would pass `longest_edge`
  TENSA_FIT_INSIDE,        // as large as fits in `size`, rounding down
  TENSA_FIT_LETTERBOX,     // the same, rounding to nearest
} tensa_fit;

typedef enum {
  TENSA_BILINEAR,
  TENSA_NEAREST,
  TENSA_BOX,
  TENSA_HAMMING,
  TENSA_BICUBIC,
  TENSA_LANCZOS,
} tensa_filter;

// Whose arithmetic to follow. OpenCV's and TensorFlow's is only bilinear, and does not antialias.
typedef enum { TENSA_PILLOW, TENSA_OPENCV, TENSA_TENSORFLOW } tensa_convention;

// Where a crop goes when it cannot be centred exactly: as in transformers, or as in torchvision.
typedef enum { TENSA_ROUND_DOWN, TENSA_ROUND_EVEN } tensa_crop_rounding;

// A resize and then a centred crop. Either may be left zeroed.
typedef struct {
  tensa_fit fit;
  tensa_extent size;
  int64_t shortest_edge, longest_edge;
  tensa_filter filter;
  tensa_convention convention;
  bool alpha; // weighs each pixel by its last channel

  tensa_extent crop;
  tensa_crop_rounding rounding;
  tensa_scalar fill; // where the crop is larger than the image
} tensa_resizing;

typedef struct {
  tensa_extent resized, cropped;
  int64_t top, left; // of the crop in the resized image; negative where it overhangs
  double scale;      // before rounding, for the two fits that go inside `size`
} tensa_placement;

// Checks the image's shape, and works out what `how` does to it.
tensa_status tensa_place(const tensa_shape *shape, const tensa_resizing *how, tensa_placement *out);

// Computes only the pixels that the crop keeps. A resize takes uint8 or float32, and gives the same
// dtype, but always float32 under TensorFlow's convention. A crop alone takes any dtype.
tensa_status tensa_resize(const tensa_tensor *image, const tensa_resizing *how, tensa_tensor *out);

#pragma GCC visibility pop
#endif
