// Audio files. These functions may run on several threads at once.
#ifndef TENSA_CODECS_AUDIO_AUDIO_FILE_H
#define TENSA_CODECS_AUDIO_AUDIO_FILE_H

#include "io/plugins.h"
#include "tensa/tensor.h"

enum { TENSA_RATE_OF_FILE = 0, TENSA_LIMIT_BY_SIZE = 0, TENSA_DEPTH_OF_FORMAT = 0 };

typedef struct {
  int64_t rate;           // of the result
  int64_t max_samples;    // holds at both rates, for all channels together
  double start, duration; // in seconds; the latter may be infinite
  bool mono;
  plugin_loader plugins;
} tensa_audio_options;

// These give float32 samples on the CPU, {count} if mono or else {channels, count}, and their rate.
tensa_status tensa_audio_load(const char *path, const tensa_audio_options *options,
                              tensa_tensor *out, int64_t *rate);
tensa_status tensa_audio_decode(const void *bytes, size_t size, const tensa_audio_options *options,
                                tensa_tensor *out, int64_t *rate);

// These take any view of floats, {count} or {channels, count}. The result is on the same device.
tensa_status tensa_audio_resample(const tensa_tensor *samples, int64_t from, int64_t to,
                                  tensa_tensor *out);

// The path's extension picks the format. A failure leaves any old file whole.
tensa_status tensa_audio_save(const char *path, const tensa_tensor *samples, int64_t rate,
                              int64_t bits);

#endif
