#include "codecs/audio/codec.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/integers.h"

static int64_t frames_in(double seconds, int64_t rate) {
  return llround(fmin(seconds * (double)rate, 0x1p60));
}

tensa_status set_track_format(audio_track *track, int64_t rate, int channels) {
  if (rate < 1 || channels < 1) return BAD_FILE("the audio is corrupt: it has no rate or channels");
  if (track->options.mono) channels = 1;
  if (track->rate && rate != track->rate) return BAD_FILE("the audio changes its sample rate");
  if (track->rate && channels != track->channels)
    return BAD_FILE("the audio changes its number of channels");
  track->rate = rate, track->channels = channels;
  track->first = frames_in(track->options.start, rate);
  track->end = track->first + larger(frames_in(track->options.duration, rate), 1);
  return TENSA_OK;
}

tensa_status check_sample_limit(const audio_track *track, int64_t frames) {
  if (frames <= track->options.max_samples / track->channels) return TENSA_OK;
  return BAD_FILE("the audio is corrupt, or gives more samples than the limit of %" PRId64
                  "; the option max_samples raises it",
                  track->options.max_samples);
}

static tensa_status make_room(audio_track *track, int64_t more) {
  TENSA_TRY(check_sample_limit(track, track->count + more));
  if (track->count + more <= track->capacity) return TENSA_OK;
  int64_t capacity =
      smaller(2 * track->capacity + more, track->options.max_samples / track->channels);
  float *grown = realloc(track->samples, (size_t)(capacity * track->channels) * sizeof *grown);
  if (!grown) return OUT_OF_MEMORY();
  track->samples = grown;
  track->capacity = capacity;
  return TENSA_OK;
}

tensa_status append_frames(audio_track *track, const float *frames, int64_t count, int channels) {
  int64_t skipped = larger(track->first - track->position, 0);
  int64_t kept = smaller(count, track->end - track->position) - skipped;
  track->position += count;
  if (kept <= 0) return TENSA_OK;
  TENSA_TRY(make_room(track, kept));
  frames += skipped * channels;
  int mixed = track->options.mono ? channels : 1;
  float *to = track->samples + track->count * track->channels;
  for (int64_t at = 0; at < kept * track->channels; at++, frames += mixed) {
    float sum = frames[0];
    for (int channel = 1; channel < mixed; channel++) sum += frames[channel];
    if (!isfinite(sum))
      return BAD_FILE("sample %" PRId64 " is not finite",
                      track->first + track->count + at / track->channels + 1);
    to[at] = sum / (float)mixed;
  }
  track->count += kept;
  return TENSA_OK;
}

tensa_status report_missing_frames(const audio_track *track, int64_t claimed, const char *format) {
  return BAD_FILE("the %s is truncated or corrupt: it has %" PRId64 " of %" PRId64 " samples",
                  format, track->position, claimed);
}
