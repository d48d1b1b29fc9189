// A vertical pass blends rows where they lie. A horizontal one turns a tile on its side, so that
// its columns become lines for the same kernels, and turns the result back.
#include <stdlib.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/kernels/kernels.h"
#include "base/integers.h"

enum {
  BAND_ROWS = 64,      // a column of a band fills the widest vector
  TILE_ELEMENTS = 512, // along a row, so that a tile stays in the cache
};

typedef struct {
  const resize_pass *pass;
  int64_t bands, tiles;   // in an image, and in a band
  int64_t tile_columns;   // of the output
  atomic_bool has_failed; // to allocate
} resize_job;

static int64_t element_size(const tensa_tensor *tensor) { return tensa_dtypes[tensor->dtype].size; }

static int64_t row_stride_of(const tensa_tensor *images) {
  return images->strides[1] * element_size(images);
}

static char *pixel_at(const tensa_tensor *images, int64_t image, int64_t row, int64_t column) {
  const int64_t *strides = images->strides;
  int64_t offset = image * strides[0] + row * strides[1] + column * images->shape.size[3];
  return (char *)tensa_host_data(images) + offset * element_size(images);
}

static const int32_t *taps_of(const resize_pass *pass, int64_t line) {
  return (const int32_t *)tensa_host_data(pass->taps) + line * pass->taps->shape.size[1];
}

static void blend_rows(void *context, int64_t first, int64_t end) {
  const resize_pass *pass = ((const resize_job *)context)->pass;
  const int64_t *size = pass->out->shape.size;
  for (int64_t at = first; at < end; at++) {
    int64_t image = at / size[1], row = at % size[1];
    const int32_t *taps = taps_of(pass, row);
    cpu_kernels.blend[pass->formula](pixel_at(pass->out, image, row, 0),
                                     pixel_at(pass->in, image, taps[FIRST_TAP], 0),
                                     row_stride_of(pass->in), taps, size[2] * size[3]);
  }
}

typedef struct {
  int64_t image, row, rows;
  int64_t column, columns;       // of the output
  int64_t in_column, in_columns; // that those depend on
} tile;

static tile find_tile(const resize_job *job, int64_t index) {
  const int64_t *size = job->pass->out->shape.size;
  int64_t band = index / job->tiles % job->bands;
  tile found = {.image = index / job->tiles / job->bands,
                .row = band * BAND_ROWS,
                .column = index % job->tiles * job->tile_columns};
  // The last band takes the rows left over, which would be too few for a vector on their own.
  found.rows = band + 1 < job->bands ? BAND_ROWS : size[1] - found.row;
  found.columns = smaller(job->tile_columns, size[2] - found.column);
  const int32_t *last = taps_of(job->pass, found.column + found.columns - 1);
  found.in_column = taps_of(job->pass, found.column)[FIRST_TAP];
  found.in_columns = last[FIRST_TAP] + last[TAP_COUNT] - found.in_column;
  return found;
}

// Rows of bytes that are fetched into the cache a few at a time, during other work.
typedef struct {
  const char *row;
  int64_t stride, bytes, rows, fetched;
} prefetcher;

static prefetcher prefetcher_for(const tensa_tensor *images, tile at, int64_t column,
                                 int64_t columns) {
  return (prefetcher){pixel_at(images, at.image, at.row, column), row_stride_of(images),
                      columns * images->shape.size[3] * element_size(images), at.rows, 0};
}

static void prefetch_share(prefetcher *ahead, int64_t done, int64_t steps) {
  for (; ahead->fetched * steps < done * ahead->rows;
       ahead->fetched++, ahead->row += ahead->stride) {
    for (int64_t at = 0; at < ahead->bytes; at += CACHE_LINE)
      __builtin_prefetch(ahead->row + at, 0, 2);
    __builtin_prefetch(ahead->row + ahead->bytes - 1, 0, 2);
  }
}

// Hardware does not prefetch across a band's many rows, so where this tile's results will go and
// the input of `next` are fetched meanwhile.
static bool blend_tile(const resize_pass *pass, tile at, tile next) {
  int64_t channels = pass->out->shape.size[3], line_length = channels * at.rows;
  int64_t in_size = element_size(pass->in), out_size = element_size(pass->out);
  int64_t in_line = line_length * in_size, out_line = line_length * out_size;
  int64_t out_bytes = round_up_to(at.columns * out_line, CACHE_LINE);
  int64_t turned_bytes = round_up_to(at.in_columns * in_line, CACHE_LINE);
  char *turned = aligned_alloc(CACHE_LINE, (size_t)(turned_bytes + out_bytes));
  if (!turned) return false;
  char *blended = turned + turned_bytes;

  gather(turned, pixel_at(pass->in, at.image, at.row, at.in_column),
         even_grid(in_size, in_size, row_stride_of(pass->in)), at.in_columns * channels, at.rows);
  const int32_t *taps = taps_of(pass, at.column);
  prefetcher output = prefetcher_for(pass->out, at, at.column, at.columns);
  prefetcher input = prefetcher_for(pass->in, next, next.in_column, next.in_columns);
  for (int64_t column = 0; column < at.columns; column++) {
    prefetch_share(&output, column + 1, at.columns);
    prefetch_share(&input, column + 1, at.columns);
    cpu_kernels.blend[pass->formula](blended + column * out_line,
                                     turned + (taps[FIRST_TAP] - at.in_column) * in_line, in_line,
                                     taps, line_length);
    taps += pass->taps->shape.size[1];
  }
  grid rows = even_grid(out_size, row_stride_of(pass->out), out_size);
  grid lines = even_grid(out_size, out_size, at.rows * out_size);
  cpu_kernels.move(pixel_at(pass->out, at.image, at.row, at.column), &rows, blended, &lines,
                   at.rows, at.columns * channels);
  free(turned);
  return true;
}

static void blend_tiles(void *context, int64_t first, int64_t end) {
  resize_job *job = context;
  for (int64_t index = first; index < end; index++) {
    tile next = index + 1 < end ? find_tile(job, index + 1) : (tile){0};
    if (!blend_tile(job->pass, find_tile(job, index), next)) job->has_failed = true;
  }
}

tensa_status cpu_resize(const resize_pass *pass) {
  const int64_t *size = pass->out->shape.size;
  int64_t pixel_cost = size[3] * element_size(pass->out) * pass->taps->shape.size[1];
  resize_job job = {.pass = pass};
  if (pass->is_vertical) {
    parallel_ranges(size[0] * size[1], size[2] * pixel_cost, blend_rows, &job);
    return TENSA_OK;
  }
  int64_t longer_row = larger(pass->in->shape.size[2], size[2]) * size[3];
  job.tile_columns = divide_up(size[2], divide_up(longer_row, TILE_ELEMENTS));
  job.tiles = divide_up(size[2], job.tile_columns);
  job.bands = larger(size[1] / BAND_ROWS, 1);
  parallel_ranges(size[0] * job.bands * job.tiles, BAND_ROWS * job.tile_columns * pixel_cost,
                  blend_tiles, &job);
  return job.has_failed ? TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory") : TENSA_OK;
}
