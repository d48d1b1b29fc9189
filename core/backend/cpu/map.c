// Elementwise plans: choosing the blocks, and getting their results into the output.
#include <string.h>

#include "backend/cpu/block.h"
#include "backend/cpu/lookup.h"
#include "base/integers.h"

enum {
  BUFFER_BYTES = 8 << 10,
  FIRST_LEVEL_BYTES = 32 << 10,
  // A transposed tile is read in runs of this length, and written in the longest ones that fit.
  TILE_RUN_BYTES = 512,
  TILE_BYTES = 128 << 10,
  // A result this large will have left the cache before anything reads it.
  STREAMING_BYTES = 8 << 20,
  STREAMING_RUN_BYTES = 256,
  // Each row of a block usually carries on where that row of the last block ended.
  STREAMED_ROWS = 128,
};

typedef struct {
  block_program blocks;
  grid output;
  bool streaming, looks_up;
  lookup_table table;
} map_job;

static void choose_tiles(block_program *blocks) {
  const strided_loop *loop = &blocks->source->loop;
  const int64_t *size = loop->shape.size;
  int last = loop->shape.ndim - 1, across = loop_transposed_axis(loop);
  int64_t capacity = block_capacity(blocks, BUFFER_BYTES, FIRST_LEVEL_BYTES);
  if (across == NO_AXIS || size[across] * size[last] < CACHE_LINE) {
    tiling_in_order(&blocks->tiles, loop, capacity);
    return;
  }
  // Channels are few, so all of them fit an ordinary block. Real transposes need a larger one.
  int64_t rows = size[across];
  if (smaller(rows, size[last]) > capacity / CACHE_LINE) {
    capacity = block_capacity(blocks, TILE_BYTES, ARENA_BYTES);
    rows = smaller(rows, TILE_RUN_BYTES / blocks->widest);
  }
  int64_t columns = smaller(size[last], larger(capacity / rows / CACHE_LINE, 1) * CACHE_LINE);
  columns = smaller(columns, capacity);
  tiling_start(&blocks->tiles, loop, across, capacity / columns, last, columns);
}

static void store(const map_job *job, partial_line *held, char *out, const char *results,
                  int64_t rows, int64_t columns) {
  const grid *output = &job->output;
  if (is_packed(output, rows, columns)) {
    columns *= rows;
    rows = 1;
  }
  int64_t run_bytes = columns * output->size;
  if (!job->streaming || run_bytes < STREAMING_RUN_BYTES) {
    cpu_kernels.scatter(out, results, output, rows, columns);
    return;
  }
  for (int64_t row = 0; row < rows; row++)
    cpu_kernels.stream(&held[row % STREAMED_ROWS], out + row * output->row_stride,
                       results + row * run_bytes, run_bytes);
}

// As runner_run does.
static const char *compute(const map_job *job, block_runner *runner, const block_cursor *at,
                           char *destination) {
  if (!job->looks_up) return runner_run(runner, at, destination);
  char *out = destination ? destination : runner->arena;
  lookup_block(&job->table, &job->blocks.tiles, at, out);
  return out;
}

static void run_blocks(void *context, int64_t first, int64_t end) {
  const map_job *job = context;
  const tiling *tiles = &job->blocks.tiles;
  block_runner runner;
  block_cursor at;
  partial_line held[STREAMED_ROWS];
  int64_t held_count = job->streaming ? smaller(tiles->rows, STREAMED_ROWS) : 0;
  memset(held, 0, (size_t)held_count * sizeof *held);
  if (!job->looks_up) runner_start(&runner, &job->blocks);
  cursor_seek(&at, tiles, first);
  for (int64_t block = first; block < end; block++) {
    if (block > first) cursor_advance(&at, tiles);
    char *out = operand_address(&tiles->loop->operands[0], at.offset[0]);
    bool is_direct = !job->streaming && is_packed(&job->output, at.rows, at.columns);
    const char *results = compute(job, &runner, &at, is_direct ? out : NULL);
    if (results != out) store(job, held, out, results, at.rows, at.columns);
  }
  if (job->streaming) cpu_kernels.finish_streaming(held, held_count);
}

tensa_status cpu_map(tensa_device *device, const plan *map) {
  (void)device;
  map_job job;
  block_compile(&job.blocks, map);
  job.looks_up = lookup_build(&job.table, map);
  if (job.looks_up) job.blocks.element_bytes = job.blocks.widest; // only the results need a buffer
  choose_tiles(&job.blocks);
  block_choose_readers(&job.blocks);
  const tiling *tiles = &job.blocks.tiles;

  job.output = operand_grid(tiles, 0);
  job.streaming = job.output.column_stride == job.output.size &&
                  tensa_element_count(&map->loop.shape) * job.output.size >= STREAMING_BYTES;
  parallel_ranges(tiles->block_count, block_cost(&job.blocks), run_blocks, &job);
  return TENSA_OK;
}
