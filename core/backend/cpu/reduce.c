// Reductions, built from the elementwise kernels. Eight distant blocks are folded into one, that is
// folded down to one row of results, and those rows are combined as a binary tree. That makes sums
// pairwise, in an order that depends on the layout and never on the threads.
#include "backend/cpu/block.h"
#include "backend/cpu/fold.h"
#include "backend/cpu/workspace.h"
#include "backend/run.h"
#include "base/integers.h"

enum {
  // A part is the most blocks that one thread folds into a result. An eighth of it is odd, so that
  // eight blocks fall on different sets of the cache.
  PART_BLOCKS = 7 * FOLD_INPUTS,
  // A fold_tree needs a level for each bit in its count of rows: up to a part's, or eight.
  PART_LEVELS = 6,
  EIGHT_LEVELS = 4,
  // A run of this many elements is worth folding by itself.
  LONG_RUN = 128,
  // Enough to repay the call of a kernel.
  SHORT_RUN_BYTES = 1 << 10,
};

typedef struct {
  block_program blocks;
  folder fold;
  elementwise_kernel *fold_in_place; // folds eight blocks of the input where they lie, or is NULL
  elementwise_kernel *widen;         // from the folded dtype to the output's, or NULL
  bool columns_are_kept;
  int64_t piece; // the most elements that are computed at once: a block, unless the program is long
  int64_t folded_blocks, part_blocks, parts; // for each block of results
  char *output;
  int64_t part_stride; // in elements
} reduce_job;

static int longest_axis(const strided_loop *loop, int first, int end) {
  int longest = end - 1;
  for (int axis = first; axis < end; axis++)
    if (loop->shape.size[axis] > loop->shape.size[longest]) longest = axis;
  return longest;
}

// Blocks decide the order of a sum, so for floats their size depends on the dtype alone. A fused
// function then rounds as its separate operations do.
static int64_t choose_capacity(const reduce_job *job) {
  const program *code = &job->blocks.source->code;
  if (tensa_dtypes[code->steps[code->count - 1].dtype].kind >= TENSA_KIND_FLOAT)
    return TREE_ROW_BYTES / job->fold.size;
  return block_capacity(&job->blocks, TREE_ROW_BYTES, ARENA_BYTES);
}

// A block's columns run along one axis, and its rows along a folded one. The loop has its `kept`
// kept axes first, and in each group the last axis is the fastest in memory.
typedef struct {
  int rows, columns;
} block_axes;

// For a sum over the last axis of {1000, 4096}, or over everything: each row of a block is a run of
// neighbours, and the whole block folds to one value.
static block_axes axes_along_runs(const strided_loop *loop, int kept) {
  const int64_t *size = loop->shape.size;
  int last = loop->shape.ndim - 1;
  if (last == kept) return (block_axes){NO_AXIS, last};
  bool is_small = size[last - 1] * size[last] < LONG_RUN;
  return (block_axes){is_small ? longest_axis(loop, kept, last) : last - 1, last};
}

// For a sum over the first axis of {4096, 1000}, or the last of {1000000, 3}: each column of a
// block belongs to another result, and its rows are folded onto each other. Where the fastest axes
// would make a tiny block, the longest are taken.
static block_axes axes_across_results(const strided_loop *loop, int kept) {
  const int64_t *size = loop->shape.size;
  block_axes axes = {loop->shape.ndim - 1, kept - 1};
  if (size[axes.rows] * size[axes.columns] < LONG_RUN)
    axes.rows = longest_axis(loop, kept, loop->shape.ndim);
  if (size[axes.rows] * size[axes.columns] < LONG_RUN) axes.columns = longest_axis(loop, 0, kept);
  return axes;
}

static void choose_tiles(reduce_job *job, int kept, bool fastest_is_kept) {
  const strided_loop *loop = &job->blocks.source->loop;
  const int64_t *size = loop->shape.size;
  job->columns_are_kept = kept > 0 && (fastest_is_kept || size[loop->shape.ndim - 1] < LONG_RUN);
  block_axes axes =
      job->columns_are_kept ? axes_across_results(loop, kept) : axes_along_runs(loop, kept);
  // Each run of 3 in {1000000, 3} should be whole in a block, or its memory would be read 3 times.
  int64_t whole_rows =
      job->columns_are_kept && !fastest_is_kept ? smaller(size[axes.rows], LONG_RUN) : 1;
  int64_t capacity = choose_capacity(job);
  int64_t columns = smaller(size[axes.columns], larger(capacity / whole_rows, 1));
  tiling_start(&job->blocks.tiles, loop, axes.rows, capacity / columns, axes.columns, columns);
}

// One thread's state.
typedef struct {
  const reduce_job *job;
  fold_tree part;
  block_runner runner;
  alignas(CACHE_LINE) tree_level part_levels[PART_LEVELS], eight_levels[EIGHT_LEVELS], scratch;
} reduce_task;
_Static_assert(sizeof(reduce_task) <= WORKSPACE_BYTES, "the task outgrows its workspace");

static void compute_in_pieces(reduce_task *task, const block_cursor *at, char *out) {
  const reduce_job *job = task->job;
  const tiling *tiles = &job->blocks.tiles;
  int64_t columns = smaller(at->columns, job->piece), rows = job->piece / columns;
  block_cursor piece = *at;
  for (int64_t row = 0; row < at->rows; row += rows)
    for (int64_t column = 0; column < at->columns; column += columns) {
      piece.rows = smaller(rows, at->rows - row);
      piece.columns = smaller(columns, at->columns - column);
      for (int i = 0; i < tiles->loop->count; i++)
        piece.offset[i] =
            at->offset[i] + row * row_stride(tiles, i) + column * column_stride(tiles, i);
      runner_run(&task->runner, &piece, out + (row * at->columns + column) * job->fold.size);
    }
}

// Returns the block's values. `destination` is where they are best put, or NULL.
static const char *compute_block(reduce_task *task, const block_cursor *at, char *destination) {
  if (at->rows * at->columns <= task->job->piece) return runner_run(&task->runner, at, destination);
  if (!destination) destination = task->scratch;
  compute_in_pieces(task, at, destination);
  return destination;
}

static void add_values(reduce_task *task, const block_cursor *at, const char *values) {
  const reduce_job *job = task->job;
  int64_t rows = job->columns_are_kept ? at->rows : at->rows * at->columns;
  tree_add(&job->fold, &task->part,
           fold_rows(&job->fold, task->scratch, values, rows, task->part.width));
}

static void add_block(reduce_task *task, const block_cursor *at) {
  add_values(task, at, compute_block(task, at, NULL));
}

// For one kernel on packed inputs, as in a dot product. Taking a short run of each block in turn
// keeps all eight coming from memory, and their values in the first cache.
static bool fold_in_short_runs(reduce_task *task, const block_cursor *at) {
  const block_program *blocks = &task->job->blocks;
  const program *code = &blocks->source->code;
  const program_step *last = &code->steps[code->count - 1];
  const char *starts[FOLD_INPUTS][3];
  int64_t sizes[3];
  if (last->arity == 0) return false;
  for (int i = 0; i < last->arity; i++) {
    const program_step *step = &code->steps[last->arguments[i]];
    const block_reader *input = step->kind == STEP_LOAD ? &blocks->readers[step->slot] : NULL;
    if (input ? !is_packed(&input->layout, at->rows, at->columns) : step->kind != STEP_CONSTANT)
      return false;
    sizes[i] = input ? input->layout.size : 0;
    for (int block = 0; block < FOLD_INPUTS; block++)
      starts[block][i] = input ? input->memory + at[block].offset[step->slot + 1] * sizes[i]
                               : task->runner.values[last->arguments[i]];
  }
  const folder *fold = &task->job->fold;
  int64_t count = at->rows * at->columns,
          run = smaller(SHORT_RUN_BYTES / fold->size, task->job->piece);
  for (int64_t done = 0; done < count; done += run) {
    const void *in[3], *values[FOLD_INPUTS];
    int64_t length = smaller(run, count - done);
    for (int64_t block = 0; block < FOLD_INPUTS; block++) {
      char *out = task->eight_levels[0] + block * SHORT_RUN_BYTES;
      for (int i = 0; i < last->arity; i++) in[i] = starts[block][i] + done * sizes[i];
      blocks->kernel[code->count - 1](out, in, length);
      values[block] = out;
    }
    fold->of_eight(task->scratch + done * fold->size, values, length);
  }
  return true;
}

// All ways of folding take the same order.
static const char *fold_eight_blocks(reduce_task *task, const block_cursor *at) {
  const reduce_job *job = task->job;
  const block_reader *input = &job->blocks.readers[0];
  if (job->fold_in_place && is_packed(&input->layout, at->rows, at->columns)) {
    const void *in[FOLD_INPUTS];
    for (int i = 0; i < FOLD_INPUTS; i++)
      in[i] = input->memory + at[i].offset[1] * input->layout.size;
    job->fold_in_place(task->scratch, in, at->rows * at->columns);
    return task->scratch;
  }
  if (fold_in_short_runs(task, at)) return task->scratch;
  fold_tree eight = {task->eight_levels, at->rows * at->columns, 0};
  for (int i = 0; i < FOLD_INPUTS; i++)
    tree_add(&job->fold, &eight, compute_block(task, &at[i], tree_place(&eight)));
  return tree_total(&job->fold, &eight);
}

// Adds 8 x `share` blocks from number `first` on, and leaves `next` after them.
static void add_in_eights(reduce_task *task, int64_t first, int64_t share, block_cursor *next) {
  const tiling *tiles = &task->job->blocks.tiles;
  block_cursor at[FOLD_INPUTS];
  for (int i = 0; i < FOLD_INPUTS; i++) cursor_seek(&at[i], tiles, first + i * share);
  for (int64_t turn = 0; turn < share; turn++) {
    bool are_alike = true;
    for (int i = 1; i < FOLD_INPUTS; i++)
      are_alike &= at[i].rows == at->rows && at[i].columns == at->columns;
    if (are_alike) add_values(task, at, fold_eight_blocks(task, at));
    for (int i = 0; i < FOLD_INPUTS; i++) {
      if (!are_alike) add_block(task, &at[i]);
      cursor_advance(&at[i], tiles);
    }
  }
  *next = at[FOLD_INPUTS - 1];
}

static void store_total(reduce_task *task, char *out, const grid *output) {
  const reduce_job *job = task->job;
  const char *total = tree_total(&job->fold, &task->part);
  if (job->widen) {
    // These levels are free by now, and together have room for a row that is twice as wide.
    job->widen(task->eight_levels, (const void *[]){total}, task->part.width);
    total = task->eight_levels[0];
  }
  scatter(out, total, *output, 1, task->part.width);
}

// A unit is one part of one block of results.
static void run_units(void *context, int64_t first, int64_t end) {
  const reduce_job *job = context;
  const tiling *tiles = &job->blocks.tiles;
  grid output = tiles->grids[0];
  reduce_task *task = workspace_claim();
  task->job = job;
  runner_start(&task->runner, &job->blocks, job->piece);
  block_cursor at;
  int64_t part = first % job->parts;
  int64_t block = first / job->parts * job->folded_blocks + part * job->part_blocks;
  cursor_seek(&at, tiles, block);
  for (int64_t unit = first; unit < end; unit++) {
    char *out = job->output + (part * job->part_stride + at.offset[0]) * output.size;
    int64_t blocks = smaller(job->part_blocks, job->folded_blocks - part * job->part_blocks);
    task->part = (fold_tree){task->part_levels, job->columns_are_kept ? at.columns : 1, 0};
    if (blocks >= FOLD_INPUTS) add_in_eights(task, block, blocks / FOLD_INPUTS, &at);
    for (int64_t left = blocks % FOLD_INPUTS; left > 0; left--, cursor_advance(&at, tiles))
      add_block(task, &at);
    store_total(task, out, &output);
    block += blocks;
    if (++part == job->parts) part = 0;
  }
  workspace_return(task);
}

// Picks the kernels. Small integers are summed as int32 within a part, which is twice as fast as
// int64. Returns how many elements a part may then fold into one result.
static int64_t choose_kernels(reduce_job *job, plan *reduction, tensa_op op) {
  program *code = &reduction->code;
  program_step *last = &code->steps[code->count - 1];
  tensa_dtype dtype = last->dtype;
  bool starts_with_load = code->steps[0].kind == STEP_LOAD;
  job->fold = folder_for(op, dtype);
  job->fold_in_place = starts_with_load && code->count == 1 ? job->fold.of_eight : NULL;
  job->widen = NULL;
  // With only one load before it, a product is a square.
  if (op == TENSA_OP_ADD && starts_with_load && code->count == 2 && last->kind == STEP_APPLY &&
      last->slot == TENSA_OP_MULTIPLY)
    job->fold_in_place = cpu_kernels.add_eight_squares[dtype];
  if (op != TENSA_OP_ADD || dtype != TENSA_INT64 || last->kind != STEP_CONVERT) return INT64_MAX;
  tensa_dtype small = operand_dtype(code, last);
  if (!cpu_kernels.add_eight_widened[small]) return INT64_MAX;
  last->dtype = TENSA_INT32;
  job->fold = folder_for(op, TENSA_INT32);
  job->widen = cpu_kernels.convert[TENSA_INT64][TENSA_INT32];
  if (starts_with_load && code->count == 2)
    job->fold_in_place = cpu_kernels.add_eight_widened[small];
  return INT32_MAX / ((int64_t)tensa_dtypes[small].highest + 1);
}

tensa_status cpu_reduce(tensa_device *device, plan *reduction, tensa_op op) {
  (void)device;
  strided_loop *loop = &reduction->loop;
  uint32_t folded_axes = loop_reduced_axes(loop);
  int kept = loop->shape.ndim - __builtin_popcount(folded_axes);
  loop_move_axes_last(loop, folded_axes);
  if (search_for_extremes(reduction, op)) return TENSA_OK;

  reduce_job job;
  int64_t most_folded = choose_kernels(&job, reduction, op);
  block_compile(&job.blocks, reduction);
  choose_tiles(&job, kept, !has_bit(folded_axes, loop->shape.ndim - 1));
  block_choose_readers(&job.blocks);
  const tiling *tiles = &job.blocks.tiles;
  job.piece =
      smaller(tiles->rows * tiles->columns, block_capacity(&job.blocks, ARENA_BYTES, ARENA_BYTES));
  job.folded_blocks = 1;
  for (int axis = kept; axis < loop->shape.ndim; axis++) job.folded_blocks *= tiles->blocks[axis];
  int64_t folded_in_block = tiles->rows * (job.columns_are_kept ? 1 : tiles->columns);
  job.part_blocks = smaller(PART_BLOCKS, most_folded / folded_in_block);
  job.parts = divide_up(job.folded_blocks, job.part_blocks);

  TENSA_SCOPED tensa_tensor partials = {0};
  if (job.parts > 1) TENSA_TRY(plan_make_partials(reduction, job.parts, &partials));
  job.output = job.parts > 1 ? tensa_host_data(&partials) : loop->operands[0].storage->memory;
  job.part_stride = partials.strides[0];
  int64_t unit_cost = block_cost(&job.blocks) * smaller(job.folded_blocks, job.part_blocks);
  parallel_ranges(tiles->block_count / job.folded_blocks * job.parts, unit_cost, run_units, &job);
  return job.parts > 1 ? plan_fold_partials(reduction, op, &partials) : TENSA_OK;
}
