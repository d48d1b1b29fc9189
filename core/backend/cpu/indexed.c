// Copies to and from positions that are themselves data, and finding those of a mask.
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/kernels/kernels.h"
#include "backend/cpu/tiling.h"
#include "base/integers.h"

enum { BLOCK_ELEMENTS = 4096, FEW_COLUMNS = 4, MASK_CHUNKS = 256, SMALLEST_MASK_CHUNK = 1 << 16 };

typedef struct {
  tiling tiles;
  copy_direction direction;
} copy_job;

// Where each operand starts, and its stride in bytes.
typedef struct {
  char *start[3];
  int64_t stride[3];
} indexed_run;

SPECIALISED void copy_run(indexed_run run, int64_t count, int64_t size, copy_direction direction) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; i++) {
    int64_t offset =
        *(const int64_t *)(run.start[OFFSETS_OPERAND] + i * run.stride[OFFSETS_OPERAND]);
    char *dense = run.start[DENSE_OPERAND] + i * run.stride[DENSE_OPERAND];
    char *indexed = run.start[INDEXED_OPERAND] + (i * run.stride[INDEXED_OPERAND] + offset * size);
    memcpy(direction == GATHER ? dense : indexed, direction == GATHER ? indexed : dense,
           (size_t)size);
  }
}

static bool has_whole_rows(const tiling *tiles) {
  return column_stride(tiles, DENSE_OPERAND) == 1 && column_stride(tiles, INDEXED_OPERAND) == 1 &&
         column_stride(tiles, OFFSETS_OPERAND) == 0;
}

SPECIALISED void copy_block(const copy_job *job, const block_cursor *at, int64_t size) {
  const tiling *tiles = &job->tiles;
  const grid *grids = tiles->grids;
  const bool whole_rows = has_whole_rows(tiles), gathers = job->direction == GATHER;
  // Runs go down the columns if those are few.
  const bool goes_down =
      !tiles->stacked_axes && at->columns <= FEW_COLUMNS && at->rows > at->columns;
  char *first[3];
  indexed_run run;
  for (int i = 0; i < 3; i++) {
    first[i] = operand_address(&tiles->loop->operands[i], at->offset[i]);
    run.stride[i] = goes_down ? grids[i].row_stride : grids[i].column_stride;
  }
  int64_t runs = goes_down ? at->columns : at->rows, length = goes_down ? at->rows : at->columns;
  for (int64_t next = 0; next < runs; next++) {
    for (int i = 0; i < 3; i++)
      run.start[i] =
          first[i] + (goes_down ? next * grids[i].column_stride : row_offset(&grids[i], next));
    if (whole_rows && !goes_down) {
      char *dense = run.start[DENSE_OPERAND];
      char *indexed =
          run.start[INDEXED_OPERAND] + *(const int64_t *)run.start[OFFSETS_OPERAND] * size;
      memcpy(gathers ? dense : indexed, gathers ? indexed : dense, (size_t)(length * size));
    } else if (gathers) {
      copy_run(run, length, size, GATHER);
    } else {
      copy_run(run, length, size, SCATTER);
    }
  }
}

static void copy_blocks(void *context, int64_t first, int64_t end) {
  const copy_job *job = context;
  block_cursor at;
  cursor_seek(&at, &job->tiles, first);
  for (int64_t block = first; block < end; block++, cursor_advance(&at, &job->tiles)) {
    switch (tensa_dtypes[job->tiles.loop->operands[DENSE_OPERAND].dtype].size) {
      case 1: copy_block(job, &at, 1); break;
      case 2: copy_block(job, &at, 2); break;
      case 4: copy_block(job, &at, 4); break;
      case 8: copy_block(job, &at, 8); break;
      default: copy_block(job, &at, 16);
    }
  }
}

tensa_status cpu_copy_indexed(tensa_device *device, const strided_loop *loop,
                              copy_direction direction) {
  (void)device;
  copy_job job = {.direction = direction};
  tiling_in_order(&job.tiles, loop, BLOCK_ELEMENTS, loop->shape.ndim - 2);
  int64_t element_cost = has_whole_rows(&job.tiles) ? 2 * job.tiles.grids[DENSE_OPERAND].size : 16;
  int64_t block_cost = job.tiles.rows * (job.tiles.columns * element_cost + CACHE_LINE);
  if (direction == SCATTER_IN_ORDER)
    copy_blocks(&job, 0, job.tiles.block_count);
  else
    parallel_ranges(job.tiles.block_count, block_cost, copy_blocks, &job);
  return TENSA_OK;
}

tensa_status cpu_add_at(const tensa_tensor *bins, const tensa_tensor *weights,
                        const tensa_tensor *totals) {
  const int64_t *bin = tensa_host_data(bins), count = bins->shape.size[0];
  if (weights) {
    const double *weight = tensa_host_data(weights);
    double *sums = tensa_host_data(totals);
    for (int64_t i = 0; i < count; i++) sums[bin[i]] += weight[i];
  } else {
    uint64_t *counts = tensa_host_data(totals);
    for (int64_t i = 0; i < count; i++) counts[bin[i]]++;
  }
  return TENSA_OK;
}

typedef struct {
  const uint8_t *mask;
  int64_t *positions;
  int64_t length, chunk_length;
  int64_t starts[MASK_CHUNKS + 1]; // where each chunk's positions begin
} mask_job;

static void count_chunk(void *context, int64_t chunk) {
  mask_job *job = context;
  int64_t first = chunk * job->chunk_length, end = smaller(first + job->chunk_length, job->length),
          count = 0;
  for (int64_t at = first; at < end; at++) count += job->mask[at];
  job->starts[chunk + 1] = count;
}

// Writing every position and keeping only some avoids a branch that cannot be predicted.
static void list_chunk(void *context, int64_t chunk) {
  const mask_job *job = context;
  const uint8_t *mask = job->mask;
  int64_t *out = job->positions + job->starts[chunk],
          *end = job->positions + job->starts[chunk + 1];
  for (int64_t at = chunk * job->chunk_length; out < end; at++) {
    *out = at;
    out += mask[at];
  }
}

tensa_status cpu_find_true(const tensa_tensor *mask, const tensa_tensor *positions) {
  mask_job job = {.mask = tensa_host_data(mask),
                  .positions = tensa_host_data(positions),
                  .length = mask->shape.size[0]};
  job.chunk_length = larger(divide_up(job.length, MASK_CHUNKS), SMALLEST_MASK_CHUNK);
  int64_t chunks = divide_up(job.length, job.chunk_length);
  tensa_parallel_for(chunks, count_chunk, &job);
  for (int64_t chunk = 0; chunk < chunks; chunk++) job.starts[chunk + 1] += job.starts[chunk];
  tensa_parallel_for(chunks, list_chunk, &job);
  return TENSA_OK;
}
