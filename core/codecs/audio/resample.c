// Changing the sample rate as librosa does by default: soxr's high quality, in float32.
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <soxr.h>

#include "base/integers.h"
#include "codecs/audio/codec.h"
#include "tensa/copy.h"
#include "tensa/view.h"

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

// One channel, among others that may be interleaved with it.
typedef struct {
  const float *samples;
  int64_t count, step;
} channel;

static void gather(channel in, float *out) {
  for (int64_t at = 0; at < in.count; at++) out[at] = in.samples[at * in.step];
}

// Feeds a block at a time, since soxr copies its input; then NULL, to drain it.
static soxr_error_t run(soxr_t resampler, channel in, float *out, size_t room) {
  float block[BLOCK_SAMPLES];
  for (int64_t done = 0, size = 1, made = 1; room > 0 && (size > 0 || made > 0); done += size) {
    size = smaller(in.count - done, BLOCK_SAMPLES);
    if (size > 0) gather((channel){in.samples + done * in.step, size, in.step}, block);
    size_t count = 0;
    soxr_error_t error =
        soxr_process(resampler, size ? block : NULL, (size_t)size, NULL, out, room, &count);
    if (error) return error;
    made = (int64_t)count;
    out += count, room -= count;
  }
  memset(out, 0, room * sizeof *out); // soxr rounds the length to nearest, and librosa up
  return NULL;
}

static tensa_status resample_channel(channel in, int64_t from, int64_t to, float *out,
                                     int64_t room) {
  if (from == to) {
    gather(in, out);
    return TENSA_OK;
  }
  soxr_error_t error = NULL;
  soxr_t resampler = create_resampler(from, to, &error);
  if (!error) error = run(resampler, in, out, (size_t)room);
  soxr_delete(resampler);
  return error ? TENSA_REJECT("cannot resample: %s", error) : TENSA_OK;
}

static tensa_status resampled_count(int64_t count, int64_t from, int64_t to, int64_t *out) {
  double ratio = (double)to / (double)from;
  if (from < 1 || !(ratio <= LARGEST_RATIO && ratio >= 1.0 / LARGEST_RATIO))
    return TENSA_REJECT("cannot resample from %" PRId64 " Hz to %" PRId64
                        " Hz: they differ by a factor of more than %d",
                        from, to, LARGEST_RATIO);
  *out = (int64_t)ceil((double)count * ratio);
  return TENSA_OK;
}

static tensa_status allocate(bool is_vector, int64_t channels, int64_t count, tensa_tensor *out) {
  tensa_shape shape = is_vector ? (tensa_shape){1, {count}} : (tensa_shape){2, {channels, count}};
  return tensa_empty(&shape, TENSA_FLOAT32, tensa_cpu(), out);
}

tensa_status resample_track(const audio_track *track, int64_t rate, tensa_tensor *out) {
  int64_t count = 0;
  TENSA_TRY(resampled_count(track->count, track->rate, rate, &count));
  TENSA_TRY(check_sample_limit(track, count));
  TENSA_TRY(allocate(track->options.mono, track->channels, count, out));
  float *rows = tensa_host_data(out);
  for (int64_t c = 0; c < track->channels; c++)
    TENSA_TRY(resample_channel((channel){track->samples + c, track->count, track->channels},
                               track->rate, rate, rows + c * count, count));
  return TENSA_OK;
}

tensa_status channels_on_host(const tensa_tensor *samples, tensa_tensor *out) {
  enum { MOST_USUAL_CHANNELS = 8, MOST_CHANNELS = 1024 };
  const tensa_shape *shape = &samples->shape;
  bool is_matrix = shape->ndim == 2 && shape->size[0] >= 1 && shape->size[0] <= MOST_CHANNELS;
  // soundfile's order, {count, channels}, would otherwise pass for many short channels.
  if (is_matrix && shape->size[0] > MOST_USUAL_CHANNELS && shape->size[1] <= MOST_USUAL_CHANNELS)
    is_matrix = false;
  if (shape->ndim != 1 && !is_matrix)
    return TENSA_REJECT("the samples must be {count} or {channels, count}, got %s",
                        tensa_shape_text(shape).text);
  if (tensa_dtypes[samples->dtype].kind != TENSA_KIND_FLOAT)
    return TENSA_REJECT(
        "the samples must be floats from -1 to 1, got %s; cast and scale them first",
        tensa_dtypes[samples->dtype].name);
  TENSA_SCOPED tensa_tensor on_host = {0};
  TENSA_SCOPED tensa_tensor floats = {0};
  TENSA_TRY(tensa_to_device(samples, tensa_cpu(), &on_host));
  TENSA_TRY(tensa_to_dtype(&on_host, TENSA_FLOAT32, &floats));
  if (!is_matrix) TENSA_TRY(tensa_expand_dims(&floats, 0, TENSA_FROM_ZERO));
  return tensa_contiguous(&floats, out);
}

tensa_status tensa_audio_resample(const tensa_tensor *samples, int64_t from, int64_t to,
                                  tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor in = {0};
  TENSA_SCOPED tensa_tensor result = {0};
  TENSA_TRY(channels_on_host(samples, &in));
  int64_t channels = in.shape.size[0], length = in.shape.size[1], count = 0;
  TENSA_TRY(resampled_count(length, from, to, &count));
  TENSA_TRY(allocate(samples->shape.ndim == 1, channels, count, &result));
  const float *in_rows = tensa_host_data(&in);
  float *rows = tensa_host_data(&result);
  for (int64_t c = 0; c < channels && count > 0; c++)
    TENSA_TRY(resample_channel((channel){in_rows + c * length, length, 1}, from, to,
                               rows + c * count, count));
  return tensa_to_device(&result, tensa_device_of(samples), out);
}
