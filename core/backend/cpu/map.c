// Elementwise plans: choosing the blocks, and getting their results into the output.
#include <string.h>

#include "backend/cpu/block.h"
#include "backend/cpu/lookup.h"
#include "backend/cpu/workspace.h"
#include "base/integers.h"

enum {
  BUFFER_BYTES = 8 << 10,
  // A transposed tile is read in runs of this length, and written in the longest ones that fit.
  TILE_RUN_BYTES = 512,
  LARGEST_TILE_BYTES = ARENA_BYTES / 2,
  // Fewer elements do not repay copying the plan to turn its loop around.
  FEWEST_TO_TURN = 128 << 10,

  STREAMING_RUN_BYTES = 128,
  // Each row of a block usually carries on where that row of the last block ended.
  STREAMED_ROWS = 128,
};

typedef struct {
  block_program blocks;
  grid output;
  bool streaming, looks_up;
  lookup_table table;
} map_job;

typedef struct {
  block_runner runner;
  partial_line held[STREAMED_ROWS];
} map_task;
_Static_assert(sizeof(map_task) <= WORKSPACE_BYTES, "the task outgrows its workspace");

// Rows are taken from `across`, the axis that an input has transposed, if there is one.
static int row_axis_for(const strided_loop *loop, int across) {
  return across == NO_AXIS ? loop->shape.ndim - 2 : across;
}

// A block's columns run along the output's last axis.
static void choose_tiles(map_job *job, int across) {
  block_program *blocks = &job->blocks;
  const strided_loop *loop = &blocks->source->loop;
  const int64_t *size = loop->shape.size;
  int last = loop->shape.ndim - 1;
  int64_t capacity = block_capacity(blocks, BUFFER_BYTES, cpu_caches.first);

  // For a + b or a crop, every operand runs that way, and blocks simply follow the output.
  if (across == NO_AXIS || needs_stacking(loop, across)) {
    tiling_in_order(&blocks->tiles, loop, capacity, row_axis_for(loop, across));
    return;
  }
  // For HWC to CHW, an input runs along the 3 channels, and an ordinary block has a row for each.
  // For a transposed {4096, 4096}, a block that small would use a few bytes of each cache line that
  // it reads, so the tile is sized for the second cache instead.
  int64_t rows = size[across];
  if (smaller(rows, size[last]) > capacity / CACHE_LINE) {
    int64_t tile_bytes = cpu_caches.second >= 4 * (int64_t)LARGEST_TILE_BYTES
                             ? LARGEST_TILE_BYTES
                             : LARGEST_TILE_BYTES / 2;
    capacity = block_capacity(blocks, tile_bytes, ARENA_BYTES);
    rows = smaller(rows, TILE_RUN_BYTES / blocks->widest);
  }
  // A multiple of 64 columns fills whole cache lines of the output, whatever its dtype.
  int64_t columns = smaller(size[last], larger(capacity / rows / CACHE_LINE, 1) * CACHE_LINE);
  columns = smaller(columns, capacity);
  tiling_start(&blocks->tiles, loop, across, capacity / columns, last, columns);
}

static void store(const map_job *job, partial_line *held, char *out, const char *results,
                  const block_cursor *at) {
  const grid *output = &job->output;
  int64_t rows = at->rows, columns = at->columns;
  if (is_packed(output, rows, columns)) {
    columns *= rows;
    rows = 1;
  }
  int64_t run_bytes = columns * output->size;
  if (!job->streaming || run_bytes < STREAMING_RUN_BYTES) {
    scatter(out, results, *output, rows, columns);
    return;
  }
  for (int64_t row = 0; row < rows; row++)
    cpu_kernels.stream(&held[(uint64_t)row % STREAMED_ROWS], out + row_offset(output, row),
                       results + row * run_bytes, run_bytes);
}

// Returns where the block's results are: at `out` if they could go straight there, or else packed.
static const char *compute(const map_job *job, block_runner *runner, const block_cursor *at,
                           char *out) {
  const grid *output = &job->output;
  if (!job->looks_up)
    return runner_run(runner, at,
                      !job->streaming && is_packed(output, at->rows, at->columns) ? out : NULL);
  bool is_direct = !job->streaming && output->column_stride == output->size && !output->row_offsets;
  char *results = is_direct ? out : runner->arena;
  lookup_block(&job->table, &job->blocks.tiles, at, results,
               is_direct ? output->row_stride : at->columns * output->size);
  return results;
}

static void run_blocks(void *context, int64_t first, int64_t end) {
  const map_job *job = context;
  const tiling *tiles = &job->blocks.tiles;
  char *memory = tiles->loop->operands[0].storage->memory;
  map_task *task = workspace_claim();
  partial_line *held = task->held;
  block_cursor at;
  int64_t held_count = job->streaming ? smaller(tiles->rows, STREAMED_ROWS) : 0;
  for (int64_t i = 0; i < held_count; i++) held[i].end = NULL;
  if (!job->looks_up) runner_start(&task->runner, &job->blocks, tiles->rows * tiles->columns);
  cursor_seek(&at, tiles, first);
  for (int64_t block = first; block < end; block++) {
    if (block > first) cursor_advance(&at, tiles);
    char *out = memory + at.offset[0] * job->output.size;
    const char *results = compute(job, &task->runner, &at, out);
    if (results != out) store(job, held, out, results, &at);
  }
  if (job->streaming) cpu_kernels.finish_streaming(held, held_count);
  workspace_return(task);
}

// A plain copy needs no buffer, unless its input is shuffled into vectors or they are streamed.
static bool can_move_directly(const map_job *job) {
  const program *code = &job->blocks.source->code;
  return code->count == 1 && code->steps[0].kind == STEP_LOAD && !job->streaming &&
         (job->blocks.readers[0].method == READ_PLAIN ||
          job->output.column_stride != job->output.size);
}

static void move_blocks(void *context, int64_t first, int64_t end) {
  const map_job *job = context;
  const tiling *tiles = &job->blocks.tiles;
  const block_reader *input = &job->blocks.readers[0];
  char *memory = tiles->loop->operands[0].storage->memory;
  int64_t size = job->output.size;
  block_cursor at;
  cursor_seek(&at, tiles, first);
  for (int64_t block = first; block < end; block++) {
    if (block > first) cursor_advance(&at, tiles);
    cpu_kernels.move(memory + at.offset[0] * size, &job->output,
                     input->memory + at.offset[1] * size, &input->layout, at.rows, at.columns);
  }
}

// A worker that writes part of a tensor is usually filling a batch, which is read much later.
static bool should_stream(const strided_loop *loop) {
  const loop_operand *output = &loop->operands[0];
  int64_t bytes = tensa_element_count(&loop->shape) * tensa_dtypes[output->dtype].size;
  return is_worth_streaming(is_in_worker() ? output->storage->bytes : bytes) &&
         output->strides[loop->shape.ndim - 1] == 1;
}

static void run_in_blocks(const plan *map) {
  map_job job;
  job.streaming = should_stream(&map->loop);
  block_compile(&job.blocks, map);
  int across = loop_transposed_axis(&map->loop);
  job.looks_up = !needs_stacking(&map->loop, row_axis_for(&map->loop, across)) &&
                 lookup_build(&job.table, map);
  if (job.looks_up) job.blocks.element_bytes = job.blocks.widest; // only the results need a buffer
  choose_tiles(&job, across);
  block_choose_readers(&job.blocks);
  const tiling *tiles = &job.blocks.tiles;
  job.output = tiles->grids[0];
  parallel_ranges(tiles->block_count, block_cost(&job.blocks),
                  can_move_directly(&job) ? move_blocks : run_blocks, &job);
}

// Long rows that are each read backwards make one unbroken run if they are taken from the last to
// the first. Shorter ones would lose more by breaking up the output's run; see reader.c.
static void follow_reversed_rows(strided_loop *loop) {
  int last = loop->shape.ndim - 1;
  const loop_operand *input = &loop->operands[loop_largest_input(loop)];
  if (input->strides[last] >= 0 ||
      loop->shape.size[last] * tensa_dtypes[input->dtype].size <= SHORT_LINE_BYTES)
    return;
  for (int axis = 0; axis < last; axis++)
    if (input->strides[axis] > 0) loop_flip_axis(loop, axis);
}

tensa_status cpu_map(tensa_device *device, const plan *map) {
  (void)device;
  if (run_without_blocks(map)) return TENSA_OK;
  if (tensa_element_count(&map->loop.shape) < FEWEST_TO_TURN) {
    run_in_blocks(map);
  } else {
    plan turned = *map;
    follow_reversed_rows(&turned.loop);
    run_in_blocks(&turned);
  }
  return TENSA_OK;
}
