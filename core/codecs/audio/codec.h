// What the audio formats have in common.
#ifndef TENSA_CODECS_AUDIO_CODEC_H
#define TENSA_CODECS_AUDIO_CODEC_H

#include "codecs/audio/audio_file.h"
#include "io/media_file.h"

// The wanted part of a recording. It grows as frames are decoded, so that no header's claim decides
// an allocation. A frame has one sample of each channel.
typedef struct {
  tensa_audio_options options;
  float *samples; // interleaved
  int64_t count, capacity;
  int64_t rate, channels; // 0 until decoding starts
  int64_t first, end;     // the wanted frames
  int64_t position;       // of the decoder's next frame; one that seeks sets it
  bool needs_ffmpeg;      // set by a decoder that fails at something it does not know
} audio_track;

// Called before the first frames, and again if the format may have changed.
tensa_status set_track_format(audio_track *track, int64_t rate, int channels);

// Keeps those that are wanted, and averages their channels for a mono track.
tensa_status append_frames(audio_track *track, const float *frames, int64_t count, int channels);

static inline bool is_track_full(const audio_track *track) {
  return track->rate > 0 && track->position >= track->end;
}

tensa_status check_sample_limit(const audio_track *track, int64_t frames);

// Says that a file in `format` gave fewer frames than its header claims.
tensa_status report_missing_frames(const audio_track *track, int64_t claimed, const char *format);

typedef tensa_status audio_decoder(media_file *file, audio_track *out);
audio_decoder decode_wav, decode_caf, decode_ogg, decode_mp3;
audio_decoder decode_with_ffmpeg; // its plugin exports a pointer to this

// For data with no signature: an MP3 that was recorded from the middle of a stream.
audio_decoder decode_headless_mp3;

// Bytes that a decoder is to see in place of the file's.
typedef struct {
  int64_t at, size;
  uint8_t bytes[8];
} correction;

// `format` is a name for messages.
tensa_status decode_with_sndfile(media_file *file, correction corrected, const char *format,
                                 audio_track *out);

// Gives a row-major float32 tensor {channels, count} on the CPU, whatever view `samples` is.
tensa_status channels_on_host(const tensa_tensor *samples, tensa_tensor *out);

tensa_status resample_track(const audio_track *track, int64_t rate, tensa_tensor *out);

#endif
