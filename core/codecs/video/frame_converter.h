// From a decoded frame to upright RGB.
#ifndef TENSA_CODECS_VIDEO_FRAME_CONVERTER_H
#define TENSA_CODECS_VIDEO_FRAME_CONVERTER_H

#include "codecs/video/stream_reader.h"
#include "tensa/tensor.h"

typedef struct {
  struct SwsContext *scaler;
  tensa_tensor stored;  // with room around it, since the scaler writes whole vectors
  tensa_tensor upright; // a view of that: {height, width, 3}
  int height, width;    // as stored
} frame_converter;

// Puts the reader's frame in `upright`. Later frames are scaled to the size of the first.
tensa_status convert_frame(frame_converter *converter, const stream_reader *reader);

void close_frame_converter(frame_converter *converter);

#endif
