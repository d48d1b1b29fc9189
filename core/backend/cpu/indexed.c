// Copies to and from positions that are themselves data, and finding those of a mask.
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/kernels/kernels.h"
#include "backend/cpu/tiling.h"
#include "base/integers.h"

enum { BLOCK_ELEMENTS = 4096, MASK_CHUNKS = 256, SMALLEST_MASK_CHUNK = 1 << 16 };

typedef struct {
  tiling tiles;
  copy_direction direction;
} copy_job;

static inline void transfer(char *dense, char *indexed, int64_t bytes, copy_direction direction) {
  if (direction == GATHER)
    memcpy(dense, indexed, (size_t)bytes);
  else
    memcpy(indexed, dense, (size_t)bytes);
}

SPECIALISED void copy_block(const copy_job *job, const block_cursor *at, int64_t size) {
  const tiling *tiles = &job->tiles;
  const loop_operand *operands = tiles->loop->operands;
  const grid *grids = tiles->grids;
  const copy_direction direction = job->direction;
  int64_t columns = at->columns, across[3];
  char *start[3];
  for (int i = 0; i < 3; i++) {
    start[i] = operand_address(&operands[i], at->offset[i]);
    across[i] = column_stride(tiles, i);
  }
  bool whole_rows =
      across[DENSE_OPERAND] == 1 && across[INDEXED_OPERAND] == 1 && across[OFFSETS_OPERAND] == 0;
  for (int64_t row = 0; row < at->rows; row++) {
    char *dense = start[DENSE_OPERAND] + row_offset(&grids[DENSE_OPERAND], row);
    char *indexed = start[INDEXED_OPERAND] + row_offset(&grids[INDEXED_OPERAND], row);
    const int64_t *offsets =
        (const int64_t *)(start[OFFSETS_OPERAND] + row_offset(&grids[OFFSETS_OPERAND], row));
    if (whole_rows) {
      transfer(dense, indexed + *offsets * size, columns * size, direction);
      continue;
    }
    for (int64_t column = 0; column < columns; column++) {
      int64_t offset = column * across[INDEXED_OPERAND] + offsets[column * across[OFFSETS_OPERAND]];
      transfer(dense + column * across[DENSE_OPERAND] * size, indexed + offset * size, size,
               direction);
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
  tiling_in_order(&job.tiles, loop, single_lane(loop), BLOCK_ELEMENTS, loop->shape.ndim - 2);
  parallel_ranges(job.tiles.block_count, job.tiles.rows * job.tiles.columns * 16, copy_blocks,
                  &job);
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
