// What the samples in a TIFF's strips or tiles mean.
#ifndef TENSA_CODECS_IMAGE_TIFF_SAMPLES_H
#define TENSA_CODECS_IMAGE_TIFF_SAMPLES_H

#include "codecs/image/codec.h"

typedef struct {
  uint16_t photometric, format, depth; // as in the tags
  int colors;                          // samples of a pixel before its alpha, if it has one
  bool has_alpha, is_premultiplied;
  uint16_t *palette[3];
} tiff_samples;

// Fails for a kind of sample that read_tiff_samples does not take.
tensa_status check_tiff_samples(const tiff_samples *kind);

// Stores `count` samples of a decoded row, `from_step` apart from `first` on, as every `to_step`th
// of `to`.
tensa_status read_tiff_samples(const tiff_samples *kind, const uint8_t *row, int64_t first,
                               int64_t from_step, int64_t count, void *to, int64_t to_step,
                               bool is_wide);

// Replaces the samples that were read by gray or RGB, with any straight alpha.
tensa_status interpret_tiff_samples(const tiff_samples *kind, tensa_tensor *pixels);

#endif
