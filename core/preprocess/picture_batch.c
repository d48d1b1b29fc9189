// Each thread holds one decoded picture at a time. If the steps fix the result's size, it goes
// straight into its row; if not, the resized bytes wait until all the sizes are known.
#include "tensa/picture_batch.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "tensa/copy.h"

typedef struct {
  tensa_tensor resized;
  tensa_status status;
  int64_t row;
} slot;

typedef struct {
  tensa_picture_input *inputs;
  slot *slots;
  int64_t count;
  const tensa_picture_steps *steps;
  bool keeps_going;
  atomic_llong stop_after; // a position that has failed, if that ends the batch
  tensa_extent size;       // of a row; zero until known
  tensa_tensor *out;
} batch;

static bool same_extent(tensa_extent a, tensa_extent b) {
  return a.height == b.height && a.width == b.width;
}

// As for a file: grey is repeated, and alpha is dropped.
static tensa_status view_as_rgb(const tensa_tensor *picture, tensa_tensor *out) {
  int64_t channels = picture->shape.ndim == 3 ? picture->shape.size[2] : 0;
  if (picture->dtype != TENSA_UINT8 || (channels != 1 && channels != 3 && channels != 4))
    return TENSA_REJECT("an image must be uint8 {height, width, channels} with 1, 3 or 4 "
                        "channels, got %s %s",
                        tensa_dtypes[picture->dtype].name, tensa_shape_text(&picture->shape).text);
  tensa_share(picture, out);
  out->shape.size[2] = TENSA_COLORS;
  if (channels == 1) out->strides[2] = 0;
  return TENSA_OK;
}

static tensa_status resize_to_host(const tensa_tensor *picture, const tensa_picture_steps *steps,
                                   tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor resized = {0};
  TENSA_TRY(tensa_resize(picture, &steps->resizing, &resized));
  const int64_t *size = resized.shape.size;
  tensa_extent padded = steps->padded;
  if (padded.height > 0 && (size[0] > padded.height || size[1] > padded.width))
    return TENSA_REJECT("at %" PRId64 " x %" PRId64 ", it is too large to pad to %" PRId64
                        " x %" PRId64,
                        size[0], size[1], padded.height, padded.width);
  return tensa_to_device(&resized, tensa_cpu(), out);
}

static tensa_status prepare(const tensa_picture_input *input, const tensa_picture_steps *steps,
                            tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor picture = {0};
  TENSA_TRY(input->path ? steps->load(input->path, &picture)
                        : view_as_rgb(input->picture, &picture));
  tensa_status status = resize_to_host(&picture, steps, out);
  if (status == TENSA_OK || !input->path) return status;
  return TENSA_FAIL(status, "%s: %s", input->path, tensa_last_error());
}

static int64_t row_length(const batch *job) {
  return TENSA_COLORS * job->size.height * job->size.width;
}

static float *row_at(const batch *job, int64_t row) {
  return (float *)tensa_host_data(job->out) + row * row_length(job);
}

// A table is exact, where folding the rescaling and the normalising into one step is not.
static void write_row(void *context, int64_t index) {
  const batch *job = context;
  const tensa_picture_steps *steps = job->steps;
  slot *at = &job->slots[index];
  if (!at->resized.storage) return;
  tensa_extent size = job->inputs[index].size;
  float *row = row_at(job, at->row);
  if (!same_extent(size, job->size)) memset(row, 0, (size_t)row_length(job) * sizeof *row);
  int64_t pixel_step = steps->has_channels_last ? TENSA_COLORS : 1;
  int64_t channel_step = steps->has_channels_last ? 1 : job->size.height * job->size.width;
  const uint8_t *line = tensa_host_data(&at->resized);
  for (int64_t y = 0; y < size.height; y++, line += size.width * TENSA_COLORS) {
    for (int64_t channel = 0; channel < TENSA_COLORS; channel++) {
      const uint8_t *levels = line + (steps->is_bgr ? TENSA_COLORS - 1 - channel : channel);
      float *to = row + y * job->size.width * pixel_step + channel * channel_step;
#pragma GCC unroll 4
      for (int64_t x = 0; x < size.width; x++)
        to[x * pixel_step] = steps->values[channel][levels[x * TENSA_COLORS]];
    }
  }
  tensa_release(&at->resized);
}

// Other failures, such as running out of memory, say nothing about the input.
static bool blames_input(tensa_status status) {
  return status == TENSA_INVALID || status == TENSA_FILE_ERROR;
}

static void process_input(void *context, int64_t index) {
  batch *job = context;
  tensa_picture_input *input = &job->inputs[index];
  slot *at = &job->slots[index];
  if (index > job->stop_after) return;
  at->row = index;
  at->status = prepare(input, job->steps, &at->resized);
  if (at->status == TENSA_OK) {
    input->size = (tensa_extent){at->resized.shape.size[0], at->resized.shape.size[1]};
    if (job->size.height > 0) write_row(job, index);
    return;
  }
  tensa_release(&at->resized);
  input->failure = strdup(tensa_last_error());
  if (!input->failure) at->status = TENSA_NO_MEMORY;
  if (!job->keeps_going || !blames_input(at->status)) job->stop_after = index;
}

static tensa_extent fixed_size(const tensa_picture_steps *steps) {
  if (steps->padded.height > 0) return steps->padded;
  if (steps->resizing.crop.height > 0) return steps->resizing.crop;
  return steps->resizing.fit == TENSA_FIT_STRETCH ? steps->resizing.size : (tensa_extent){0};
}

static tensa_status allocate_rows(const batch *job, int64_t rows) {
  tensa_shape planar = {4, {rows, TENSA_COLORS, job->size.height, job->size.width}};
  tensa_shape interleaved = {4, {rows, job->size.height, job->size.width, TENSA_COLORS}};
  return tensa_empty(job->steps->has_channels_last ? &interleaved : &planar, TENSA_FLOAT32,
                     tensa_cpu(), job->out);
}

static void close_gaps(const batch *job) {
  int64_t rows = 0;
  for (int64_t index = 0; index < job->count; index++) {
    if (job->inputs[index].failure) continue;
    if (rows < index)
      memcpy(row_at(job, rows), row_at(job, index), (size_t)row_length(job) * sizeof(float));
    rows++;
  }
  tensa_narrow(job->out, 0, 0, rows);
}

static tensa_status write_waiting_rows(batch *job) {
  int64_t rows = 0;
  for (int64_t index = 0; index < job->count; index++) {
    if (job->inputs[index].failure) continue;
    tensa_extent size = job->inputs[index].size, before = job->size;
    if (rows > 0 && !job->steps->pads && !same_extent(size, before))
      return TENSA_REJECT("input %" PRId64 " comes out at %" PRId64 " x %" PRId64
                          " and those before it at %" PRId64 " x %" PRId64
                          "; these settings neither crop nor pad, so pass one at a time",
                          index + 1, size.height, size.width, before.height, before.width);
    job->size =
        (tensa_extent){larger(size.height, before.height), larger(size.width, before.width)};
    job->slots[index].row = rows++;
  }
  TENSA_TRY(allocate_rows(job, rows));
  tensa_parallel_for(job->count, write_row, job);
  return TENSA_OK;
}

static tensa_status run(batch *job) {
  job->size = fixed_size(job->steps);
  if (job->size.height > 0) TENSA_TRY(allocate_rows(job, job->count));
  tensa_parallel_for(job->count, process_input, job);
  for (int64_t index = 0; index < job->count; index++) {
    tensa_status status = job->slots[index].status;
    const char *cause = job->inputs[index].failure;
    if (status == TENSA_OK) continue;
    if (!blames_input(status)) return TENSA_FAIL(status, "%s", cause ? cause : "not enough memory");
    if (!job->keeps_going) return TENSA_OK;
  }
  if (job->size.height == 0) return write_waiting_rows(job);
  close_gaps(job);
  return TENSA_OK;
}

tensa_status tensa_batch_pictures(tensa_picture_input *inputs, int64_t count,
                                  const tensa_picture_steps *steps, bool keeps_going,
                                  tensa_tensor *out) {
  slot *slots = calloc((size_t)count + 1, sizeof *slots);
  if (!slots) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
  batch job = {inputs, slots, count, steps, keeps_going, .stop_after = count, .out = out};
  tensa_status status = run(&job);
  if (status != TENSA_OK || job.stop_after < count) tensa_release(out);
  for (int64_t index = 0; index < count; index++) tensa_release(&slots[index].resized);
  free(slots);
  return status;
}
