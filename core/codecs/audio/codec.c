#include "codecs/audio/codec.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/integers.h"

tensa_status check_sample_limit(const mono_track *track, int64_t count) {
  if (count <= track->max_samples) return TENSA_OK;
  return BAD_FILE("the audio is corrupt, or gives more samples than the limit of %" PRId64
                  "; the option max_samples raises it",
                  track->max_samples);
}

static tensa_status make_room(mono_track *track, int64_t more) {
  TENSA_TRY(check_sample_limit(track, track->count + more));
  if (track->count + more <= track->capacity) return TENSA_OK;
  int64_t capacity = smaller(2 * track->capacity + more, track->max_samples);
  float *grown = realloc(track->samples, (size_t)capacity * sizeof *grown);
  if (!grown) return OUT_OF_MEMORY();
  track->samples = grown;
  track->capacity = capacity;
  return TENSA_OK;
}

tensa_status append_frames(mono_track *track, const float *frames, int64_t count, int channels) {
  TENSA_TRY(make_room(track, count));
  for (int64_t at = 0; at < count; at++, frames += channels) {
    float sum = frames[0];
    for (int channel = 1; channel < channels; channel++) sum += frames[channel];
    if (!isfinite(sum)) return BAD_FILE("sample %" PRId64 " is not finite", track->count + 1);
    track->samples[track->count++] = sum / (float)channels;
  }
  return TENSA_OK;
}

tensa_status check_complete(const mono_track *track, int64_t claimed, const char *format) {
  if (track->count >= claimed) return TENSA_OK;
  return BAD_FILE("the %s is truncated or corrupt: it has %" PRId64 " of %" PRId64 " samples",
                  format, track->count, claimed);
}
