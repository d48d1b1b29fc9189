// The bytes of a PNG as libpng is shown them. It is stricter than Pillow, and keeps more.
#ifndef TENSA_CODECS_IMAGE_PNG_INPUT_H
#define TENSA_CODECS_IMAGE_PNG_INPUT_H

#include <png.h>

#include "io/bytes.h"

#define EXIF_KEY "Raw profile type exif"
#define XMP_KEY "XML:com.adobe.xmp"

typedef struct {
  byte_span rest;
  int texts_left;
  bool has_ended; // too early
} png_input;

// Skips every ancillary chunk but tRNS and, if wanted, those that can hold an orientation.
void attach_png_input(png_structp png, png_input *input, bool wants_orientation);

#endif
