// What a JPEG's markers say, found without decoding it.
#ifndef TENSA_CODECS_IMAGE_JPEG_MARKERS_H
#define TENSA_CODECS_IMAGE_JPEG_MARKERS_H

#include "io/bytes.h"

typedef struct {
  byte_span exif, xmp; // the first and the last before any scan; empty if there is none
  size_t scans;
} jpeg_markers;

// Stops at the end of the first image, or once `most_scans` have started. Damage is left for the
// decoder to report.
jpeg_markers read_jpeg_markers(byte_span file, size_t most_scans);

#endif
