// WAV, FLAC, Ogg and MP3 files. Loading may run on several threads at once.
#ifndef TENSA_AUDIO_FILE_H
#define TENSA_AUDIO_FILE_H

#include "tensa/tensor.h"

enum { TENSA_RATE_OF_FILE = 0 };

// Gives mono float32 samples on the CPU, at `wanted_rate` per second or at the file's own rate.
tensa_status tensa_audio_load(const char *path, int64_t wanted_rate, tensa_tensor *out,
                              int64_t *rate);

#endif
