// Changing the sample rate as librosa does by default: soxr's high quality, in float32.
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <soxr.h>

#include "codecs/audio/codec.h"

// soxr's own buffers grow with the ratio, and it does not check that it got them.
enum { LARGEST_RATIO = 1024, BLOCK_SAMPLES = 4096 };

// Setting a resampler up touches soxr's globals.
static soxr_t create_resampler(int64_t from, int64_t to, soxr_error_t *error) {
  static pthread_mutex_t creating = PTHREAD_MUTEX_INITIALIZER;
  soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
  pthread_mutex_lock(&creating);
  soxr_t resampler = soxr_create((double)from, (double)to, 1, error, NULL, &quality, NULL);
  pthread_mutex_unlock(&creating);
  return resampler;
}

// Feeds a block at a time, since soxr copies its input; then NULL, to drain it.
static soxr_error_t run(soxr_t resampler, const mono_track *track, float *out, size_t room) {
  const float *in = track->samples;
  size_t left = (size_t)track->count;
  for (bool drained = false; room > 0 && !drained;) {
    size_t block = left < BLOCK_SAMPLES ? left : BLOCK_SAMPLES, made = 0;
    soxr_error_t error = soxr_process(resampler, block ? in : NULL, block, NULL, out, room, &made);
    if (error) return error;
    drained = block == 0 && made == 0;
    in += block, left -= block;
    out += made, room -= made;
  }
  memset(out, 0, room * sizeof *out); // soxr rounds the length to nearest, and librosa up
  return NULL;
}

tensa_status resample(const mono_track *track, int64_t rate, tensa_tensor *out) {
  double ratio = (double)rate / (double)track->rate;
  if (!(ratio <= LARGEST_RATIO && ratio >= 1.0 / LARGEST_RATIO))
    return TENSA_REJECT("cannot resample from %" PRId64 " Hz to %" PRId64
                        " Hz: they differ by a factor of more than %d",
                        track->rate, rate, LARGEST_RATIO);
  int64_t count = (int64_t)ceil((double)track->count * ratio);
  TENSA_TRY(check_sample_limit(track, count));
  TENSA_TRY(tensa_empty(&(tensa_shape){1, {count}}, TENSA_FLOAT32, tensa_cpu(), out));
  if (rate == track->rate) {
    memcpy(tensa_host_data(out), track->samples, (size_t)count * sizeof(float));
    return TENSA_OK;
  }
  soxr_error_t error = NULL;
  soxr_t resampler = create_resampler(track->rate, rate, &error);
  if (!error) error = run(resampler, track, tensa_host_data(out), (size_t)count);
  soxr_delete(resampler);
  return error ? TENSA_REJECT("cannot resample: %s", error) : TENSA_OK;
}
