// WAV, FLAC, Ogg and MP3 files. Loading may run on several threads at once.
#ifndef TENSA_CODECS_AUDIO_AUDIO_FILE_H
#define TENSA_CODECS_AUDIO_AUDIO_FILE_H

#include "tensa/tensor.h"

enum { TENSA_RATE_OF_FILE = 0, TENSA_LIMIT_BY_SIZE = 0 };

// Gives mono float32 samples on the CPU, at `wanted_rate` per second or at the file's own rate.
// `max_samples` holds at both rates; TENSA_LIMIT_BY_SIZE derives it from the file's size.
tensa_status tensa_audio_load(const char *path, int64_t wanted_rate, int64_t max_samples,
                              tensa_tensor *out, int64_t *rate);
tensa_status tensa_audio_decode(const void *bytes, size_t size, int64_t wanted_rate,
                                int64_t max_samples, tensa_tensor *out, int64_t *rate);

typedef struct {
  const char *path;
  tensa_tensor *samples; // an `out` parameter

  // The outcome, zeroed by the caller.
  bool was_tried;
  tensa_status status;
  char cause[6144]; // room for any tensa_last_error()
} tensa_audio_input;

// Loads at most the first `longest` samples of each file, on all threads. A bad file is not a
// failure of the call. Running out of memory is, and another call then loads the missing files.
tensa_status tensa_audio_load_each(tensa_audio_input *inputs, int64_t count, int64_t rate,
                                   int64_t longest);

#endif
