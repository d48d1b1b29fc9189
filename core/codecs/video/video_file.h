// Video files. These functions may run on several threads at once.
#ifndef TENSA_CODECS_VIDEO_VIDEO_FILE_H
#define TENSA_CODECS_VIDEO_VIDEO_FILE_H

#include "tensa/tensor.h"

typedef struct {
  double start, duration; // in seconds; the latter may be infinite
  int64_t frames;         // how many to take evenly from that range, or 0
  double fps;             // or how many for each second, or 0; with neither, all
  int64_t max_pixels;     // of all the frames together
} tensa_video_options;

// These give upright uint8 {frames, height, width, 3} and float64 {frames} seconds, on the CPU.
tensa_status tensa_video_load(const char *path, const tensa_video_options *options,
                              tensa_tensor *frames, tensa_tensor *times);
tensa_status tensa_video_decode(const void *bytes, size_t size, const tensa_video_options *options,
                                tensa_tensor *frames, tensa_tensor *times);

#endif
