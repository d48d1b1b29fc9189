// The spectra of overlapping frames and of complex lines, from KISS FFT.
#include "signal/fourier.h"

#include <inttypes.h>
#include <kissfft/kiss_fftr.h>
#include <limits.h>
#include <stdatomic.h>

#include "tensa/copy.h"

// A task makes its own plan, which holds scratch memory. This many frames repay its sines.
enum { FRAMES_PER_TASK = 256 };

typedef struct {
  const float *samples, *window;
  kiss_fft_cpx *spectra;
  int length, bins;
  int64_t hop, frames;
  atomic_bool out_of_memory;
} transform;

static bool transform_even(const transform *job, int64_t first, int64_t end) {
  kiss_fftr_cfg plan = kiss_fftr_alloc(job->length, false, NULL, NULL);
  float *frame = malloc((size_t)job->length * sizeof *frame);
  bool allocated = plan && frame;
  for (int64_t index = first; allocated && index < end; index++) {
    const float *samples = job->samples + index * job->hop;
    for (int i = 0; i < job->length; i++) frame[i] = samples[i] * job->window[i];
    kiss_fftr(plan, frame, job->spectra + index * job->bins);
  }
  free(frame);
  kiss_fftr_free(plan);
  return allocated;
}

// The real transform takes only even lengths. This keeps half of a complex one.
static bool transform_odd(const transform *job, int64_t first, int64_t end) {
  kiss_fft_cfg plan = kiss_fft_alloc(job->length, false, NULL, NULL);
  kiss_fft_cpx *frame = calloc(2 * (size_t)job->length, sizeof *frame);
  bool allocated = plan && frame;
  for (int64_t index = first; allocated && index < end; index++) {
    const float *samples = job->samples + index * job->hop;
    kiss_fft_cpx *spectrum = frame + job->length;
    for (int i = 0; i < job->length; i++) frame[i].r = samples[i] * job->window[i];
    kiss_fft(plan, frame, spectrum);
    memcpy(job->spectra + index * job->bins, spectrum, (size_t)job->bins * sizeof *spectrum);
  }
  free(frame);
  kiss_fft_free(plan);
  return allocated;
}

static void transform_some(void *context, int64_t task) {
  transform *job = context;
  int64_t first = task * FRAMES_PER_TASK;
  int64_t end = job->frames - first < FRAMES_PER_TASK ? job->frames : first + FRAMES_PER_TASK;
  bool done = job->length % 2 ? transform_odd(job, first, end) : transform_even(job, first, end);
  if (!done) job->out_of_memory = true;
}

// KISS FFT takes time in proportion to the length times its largest prime factor.
static tensa_status check_cost(int64_t length) {
  int64_t largest = length;
  for (int64_t factor = 2; factor * factor <= largest; factor++)
    while (largest % factor == 0 && largest > factor) largest /= factor;
  if (length * largest <= INT64_C(1) << 36) return TENSA_OK;
  return TENSA_REJECT("a frame of %" PRId64
                      " samples would take minutes, because of the prime factor %" PRId64
                      "; pad it to a rounder length",
                      length, largest);
}

static tensa_status packed_vector(const tensa_tensor *vector, tensa_tensor *out) {
  if (vector->dtype != TENSA_FLOAT32 || vector->shape.ndim != 1 ||
      tensa_device_of(vector) != tensa_cpu())
    return TENSA_REJECT("the samples and the window must be float32 vectors on the CPU");
  return tensa_contiguous(vector, out);
}

tensa_status tensa_frame_spectra(const tensa_tensor *samples, const tensa_tensor *window,
                                 int64_t hop, tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor packed_samples = {0};
  TENSA_SCOPED tensa_tensor packed_window = {0};
  TENSA_TRY(packed_vector(samples, &packed_samples));
  TENSA_TRY(packed_vector(window, &packed_window));
  int64_t count = samples->shape.size[0], length = window->shape.size[0];
  // KISS FFT works out three times a length in an int.
  if (hop < 1 || length < 1 || length > count || length > INT_MAX / 3)
    return TENSA_REJECT("cannot cut %" PRId64 " samples into frames of %" PRId64 " every %" PRId64,
                        count, length, hop);
  TENSA_TRY(check_cost(length));
  int64_t frames = 1 + (count - length) / hop, bins = length / 2 + 1;
  TENSA_TRY(tensa_empty(&(tensa_shape){2, {frames, bins}}, TENSA_COMPLEX64, tensa_cpu(), out));
  transform job = {
      .samples = tensa_host_data(&packed_samples),
      .window = tensa_host_data(&packed_window),
      .spectra = tensa_host_data(out),
      .length = (int)length,
      .bins = (int)bins,
      .hop = hop,
      .frames = frames,
  };
  tensa_parallel_for(1 + (frames - 1) / FRAMES_PER_TASK, transform_some, &job);
  if (job.out_of_memory)
    return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory to transform %" PRId64 " samples",
                      length);
  return TENSA_OK;
}

typedef struct {
  kiss_fft_cfg plan; // which a complex transform between two arrays only reads
  const kiss_fft_cpx *in;
  kiss_fft_cpx *out;
  int64_t length;
} line_transform;

static void transform_line(void *context, int64_t line) {
  const line_transform *job = context;
  kiss_fft(job->plan, job->in + line * job->length, job->out + line * job->length);
}

tensa_status tensa_transform_lines(const tensa_tensor *lines, bool is_inverse, tensa_tensor *out) {
  int64_t length = lines->shape.ndim == 2 ? lines->shape.size[1] : 0;
  if (lines->dtype != TENSA_COMPLEX64 || tensa_device_of(lines) != tensa_cpu() || length < 1 ||
      length > INT_MAX / 3)
    return TENSA_REJECT("the lines must be complex64 on the CPU, and from 1 to %d long",
                        INT_MAX / 3);
  TENSA_TRY(check_cost(length));
  TENSA_SCOPED tensa_tensor packed = {0};
  TENSA_TRY(tensa_contiguous(lines, &packed));
  TENSA_TRY(tensa_empty(&lines->shape, TENSA_COMPLEX64, tensa_cpu(), out));
  line_transform job = {kiss_fft_alloc((int)length, is_inverse, NULL, NULL),
                        tensa_host_data(&packed), tensa_host_data(out), length};
  if (!job.plan)
    return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory to transform %" PRId64 " samples",
                      length);
  tensa_parallel_for(lines->shape.size[0], transform_line, &job);
  kiss_fft_free(job.plan);
  return TENSA_OK;
}
