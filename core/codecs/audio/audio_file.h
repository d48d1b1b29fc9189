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

#endif
