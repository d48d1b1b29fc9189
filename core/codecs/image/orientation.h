// Which way up an image is meant to be.
#ifndef TENSA_CODECS_IMAGE_ORIENTATION_H
#define TENSA_CODECS_IMAGE_ORIENTATION_H

#include "io/bytes.h"

// What opens EXIF data in a JPEG. Other formats may leave it out.
#define EXIF_PREFIX "Exif\0\0"

// From EXIF or else from XMP, as in Pillow. Either may be empty or broken, which states nothing.
tensa_status read_orientation(byte_span exif, byte_span xmp, int *out);

#endif
