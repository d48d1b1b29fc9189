// Elementwise plans: choosing the blocks, and getting their results into the output.
#include <string.h>

#include "backend/cpu/block.h"
#include "backend/cpu/lookup.h"
#include "backend/cpu/workspace.h"
#include "base/integers.h"

enum {
  BUFFER_BYTES = 8 << 10,
  FIRST_LEVEL_BYTES = 32 << 10,
  // A transposed tile is read in runs of this length, and written in the longest ones that fit.
  TILE_RUN_BYTES = 512,
  TILE_BYTES = 128 << 10,

  STREAMING_RUN_BYTES = 128,
  // Each row of a block usually carries on where that row of the last block ended.
  STREAMED_ROWS = 128,
};

typedef struct {
  block_program blocks;
  grid output;
  bool streaming, looks_up;
  int64_t lane_stride; // of the output, in bytes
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

static void choose_tiles(map_job *job, int across) {
  block_program *blocks = &job->blocks;
  const strided_loop *loop = &blocks->source->loop;
  const int64_t *size = loop->shape.size;
  int last = loop->shape.ndim - 1;
  int64_t capacity = block_capacity(blocks, BUFFER_BYTES, FIRST_LEVEL_BYTES);

  if (across == NO_AXIS || needs_stacking(loop, across)) {
    // A long program fills the arena, which leaves no room to pad the buffers of several lanes.
    bool has_lanes = !job->looks_up && capacity > CACHE_LINE;
    tiling_in_order(&blocks->tiles, loop,
                    has_lanes ? choose_lanes(blocks->source, !job->streaming) : single_lane(loop),
                    capacity, row_axis_for(loop, across));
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

static void store(const map_job *job, partial_line *held, block_values out, block_values results,
                  const block_cursor *at) {
  const grid *output = &job->output;
  int64_t lanes = job->blocks.tiles.lanes.count, rows = at->rows, columns = at->columns;
  if (is_packed(output, rows, columns)) {
    columns *= rows;
    rows = 1;
  }
  int64_t run_bytes = columns * output->size;
  if (!job->streaming || run_bytes < STREAMING_RUN_BYTES) {
    for (int64_t lane = 0; lane < lanes; lane++)
      scatter(out.first + lane * out.lane_stride, results.first + lane * results.lane_stride,
              *output, rows, columns);
    return;
  }
  for (int64_t row = 0; row < rows; row++) {
    for (int64_t lane = 0; lane < lanes; lane++)
      cpu_kernels.stream(&held[(uint64_t)(row * lanes + lane) % STREAMED_ROWS],
                         out.first + row_offset(output, row) + lane * out.lane_stride,
                         results.first + lane * results.lane_stride, run_bytes);
    results.first += run_bytes;
  }
}

// Like runner_run, but from the lookup table if there is one.
static block_values compute(const map_job *job, block_runner *runner, const block_cursor *at,
                            block_values destination) {
  if (!job->looks_up) return runner_run(runner, at, destination);
  if (!destination.first) destination.first = runner->arena;
  lookup_block(&job->table, &job->blocks.tiles, at, destination.first);
  return destination;
}

static void run_blocks(void *context, int64_t first, int64_t end) {
  const map_job *job = context;
  const tiling *tiles = &job->blocks.tiles;
  char *memory = tiles->loop->operands[0].storage->memory;
  map_task *task = workspace_claim();
  partial_line *held = task->held;
  block_cursor at;
  int64_t held_count =
      job->streaming ? smaller(tiles->rows * tiles->lanes.count, STREAMED_ROWS) : 0;
  for (int64_t i = 0; i < held_count; i++) held[i].end = NULL;
  if (!job->looks_up) runner_start(&task->runner, &job->blocks, tiles->rows * tiles->columns);
  cursor_seek(&at, tiles, first);
  for (int64_t block = first; block < end; block++) {
    if (block > first) cursor_advance(&at, tiles);
    block_values out = {memory + at.offset[0] * job->output.size, job->lane_stride};
    bool is_direct = !job->streaming && is_packed(&job->output, at.rows, at.columns);
    block_values results = compute(job, &task->runner, &at, is_direct ? out : (block_values){0});
    if (results.first != out.first) store(job, held, out, results, &at);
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
    for (int64_t lane = 0; lane < tiles->lanes.count; lane++)
      cpu_kernels.move(memory + at.offset[0] * size + lane * job->lane_stride, &job->output,
                       input->memory + at.offset[1] * size + lane * input->lane_stride,
                       &input->layout, at.rows, at.columns);
  }
}

// Runs the loop, except for what the lanes that it returns leave over.
static lane_split run_lanes(const plan *map) {
  const loop_operand *output = &map->loop.operands[0];
  int64_t output_bytes = tensa_element_count(&map->loop.shape) * tensa_dtypes[output->dtype].size;
  map_job job;
  job.streaming =
      is_worth_streaming(output_bytes) && output->strides[map->loop.shape.ndim - 1] == 1;
  block_compile(&job.blocks, map);
  int across = loop_transposed_axis(&map->loop);
  job.looks_up = !needs_stacking(&map->loop, row_axis_for(&map->loop, across)) &&
                 lookup_build(&job.table, map);
  if (job.looks_up) job.blocks.element_bytes = job.blocks.widest; // only the results need a buffer
  choose_tiles(&job, across);
  block_choose_readers(&job.blocks);
  const tiling *tiles = &job.blocks.tiles;
  job.output = tiles->grids[0];
  job.lane_stride = lane_stride(&tiles->lanes, output) * job.output.size;
  parallel_ranges(tiles->block_count, block_cost(&job.blocks),
                  can_move_directly(&job) ? move_blocks : run_blocks, &job);
  return tiles->lanes;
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
  if (!is_worth_lanes(&map->loop)) {
    run_lanes(map);
    return TENSA_OK;
  }
  plan rest = *map;
  follow_reversed_rows(&rest.loop);
  for (lane_split lanes = run_lanes(&rest); keep_leftover(&rest.loop, &lanes);)
    lanes = run_lanes(&rest);
  return TENSA_OK;
}
