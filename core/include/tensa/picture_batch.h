// From a list of files and tensors to a model's input, with a thread to each picture.
#ifndef TENSA_PICTURE_BATCH_H
#define TENSA_PICTURE_BATCH_H

#include "tensa/resize.h"

enum { TENSA_COLORS = 3, TENSA_LEVELS = 256 };

typedef struct {
  // Gives uint8 {height, width, 3}, and names the path if it fails.
  tensa_status (*load)(const char *path, tensa_tensor *out);
  tensa_resizing resizing;
  float values[TENSA_COLORS][TENSA_LEVELS]; // of each level, in each channel of the result
  bool is_bgr, has_channels_last;
  bool pads;           // with zeros, below and to the right
  tensa_extent padded; // zero for the largest height and width in the batch
} tensa_picture_steps;

typedef struct {
  const char *path;            // or else
  const tensa_tensor *picture; // uint8 {height, width, 1, 3 or 4}, on any device

  // The outcome.
  tensa_extent size; // before padding
  char *failure;     // NULL, or the cause, for the caller to free
} tensa_picture_input;

// Gives a float32 CPU tensor with a row for each input that did not fail, in order. A bad input is
// not a failure of the call. Unless `keeps_going`, those after it may be skipped, and there is no
// result.
tensa_status tensa_batch_pictures(tensa_picture_input *inputs, int64_t count,
                                  const tensa_picture_steps *steps, bool keeps_going,
                                  tensa_tensor *out);

#endif
