// Resizing and cropping images, {height, width, channels} or a batch of them.
#ifndef TENSA_RESIZE_H
#define TENSA_RESIZE_H

#include "tensa/tensor.h"

#pragma GCC visibility push(default)

typedef enum {
  TENSA_BILINEAR,
  TENSA_NEAREST,
  TENSA_BOX,
  TENSA_HAMMING,
  TENSA_BICUBIC,
  TENSA_LANCZOS,
} tensa_filter;

// Whose arithmetic to follow.
typedef enum {
  TENSA_PILLOW,
  TENSA_PILLOW_13,
  TENSA_TORCHVISION,
  TENSA_OPENCV,
  TENSA_TENSORFLOW,
} tensa_convention;

// The names of those two, in order. Each list ends with NULL.
extern const char *const tensa_filter_names[], *const tensa_convention_names[];

typedef enum { TENSA_AS_USUAL, TENSA_ANTIALIASED, TENSA_ALIASED } tensa_antialiasing;

// The window is the part of the resized image to keep. It may overhang on any side.
typedef struct {
  int64_t height, width;
  struct {
    int64_t top, left, height, width;
  } window;
  tensa_scalar fill; // where the window overhangs

  tensa_filter filter;
  tensa_convention convention;
  tensa_antialiasing antialiasing;
  bool alpha; // weighs each pixel by its last channel
} tensa_resizing;

// Computes only the pixels in the window. A resize takes uint8 or float32, and gives the same
// dtype, but always float32 under TensorFlow's convention. A window alone takes any dtype.
tensa_status tensa_resize(const tensa_tensor *image, const tensa_resizing *how, tensa_tensor *out);

#pragma GCC visibility pop
#endif
