// What the audio formats have in common.
#ifndef TENSA_CODECS_AUDIO_CODEC_H
#define TENSA_CODECS_AUDIO_CODEC_H

#include "io/bytes.h"
#include "tensa/tensor.h"

// Grows as samples are decoded, so that no header's claim decides an allocation.
typedef struct {
  float *samples;
  int64_t count, capacity;
  int64_t rate;
  int64_t max_samples; // set before decoding
} mono_track;

// Fails if the track may not have `count` samples.
tensa_status check_sample_limit(const mono_track *track, int64_t count);

// Adds the mean of each frame's interleaved channels.
tensa_status append_frames(mono_track *track, const float *frames, int64_t count, int channels);

// Fails if the track is shorter than the header of a file in `format` said.
tensa_status check_complete(const mono_track *track, int64_t claimed, const char *format);

// Corrects the header, in place, of a file that was written without knowing its length.
tensa_status decode_wav(uint8_t *file, size_t size, mono_track *out);
tensa_status decode_ogg(byte_span file, mono_track *out);
tensa_status decode_mp3(byte_span file, mono_track *out);

// `format` is a name for messages.
tensa_status decode_with_sndfile(byte_span file, const char *format, mono_track *out);

tensa_status resample(const mono_track *track, int64_t rate, tensa_tensor *out);

#endif
