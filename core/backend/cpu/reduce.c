// Reductions, built from the elementwise kernels. A block is folded in halves down to one row of
// results, and the rows of successive blocks are combined as a binary tree. That makes sums
// pairwise, in an order that depends on the layout and never on the threads.
#include <string.h>

#include "backend/cpu/block.h"
#include "base/integers.h"

enum {
  BUFFER_BYTES = 8 << 10,
  TOTAL_BYTES = 32 << 10,
  // A part is the most blocks that one thread folds into a result.
  PART_LEVELS = 6,
  PART_BLOCKS = 1 << PART_LEVELS,
  // A run of this many elements is worth folding by itself.
  LONG_RUN = 128,
};

typedef struct {
  block_program blocks;
  elementwise_kernel *combine;
  bool columns_are_kept;
  int64_t size;                 // of an element
  int64_t folded_blocks, parts; // for each block of results
  char *output;
  int64_t part_stride; // in elements
} reduce_job;

static int longest_axis(const strided_loop *loop, int first, int end) {
  int longest = end - 1;
  for (int axis = first; axis < end; axis++)
    if (loop->shape.size[axis] > loop->shape.size[longest]) longest = axis;
  return longest;
}

// The first `kept` axes are kept. In each group, the last axis is the fastest in memory.
static void choose_tiles(reduce_job *job, int kept, bool fastest_is_kept) {
  const strided_loop *loop = &job->blocks.source->loop;
  const int64_t *size = loop->shape.size;
  int last = loop->shape.ndim - 1, row_axis = last, column_axis = kept - 1;
  int64_t capacity = block_capacity(&job->blocks, BUFFER_BYTES, TOTAL_BYTES);
  if (kept == 0 || (!fastest_is_kept && size[last] >= LONG_RUN)) {
    column_axis = last;
    row_axis = last > kept ? last - 1 : NO_AXIS;
    if (row_axis != NO_AXIS && size[row_axis] * size[last] < LONG_RUN)
      row_axis = longest_axis(loop, kept, last);
  } else if (size[row_axis] * size[column_axis] < LONG_RUN) {
    row_axis = longest_axis(loop, kept, last + 1);
    if (size[row_axis] * size[column_axis] < LONG_RUN) column_axis = longest_axis(loop, 0, kept);
  }
  job->columns_are_kept = column_axis < kept;
  // Short folded runs should be whole in a block, or their memory would be read more than once.
  int64_t whole_rows =
      job->columns_are_kept && !fastest_is_kept ? smaller(size[row_axis], LONG_RUN) : 1;
  int64_t columns = smaller(size[column_axis], larger(capacity / whole_rows, 1));
  tiling_start(&job->blocks.tiles, loop, row_axis, capacity / columns, column_axis, columns);
}

static void combine(const reduce_job *job, void *out, const void *a, const void *b, int64_t count) {
  job->combine(out, (const void *[]){a, b}, count);
}

static const char *fold_rows(const reduce_job *job, char *scratch, const char *values, int64_t rows,
                             int64_t width) {
  int64_t row_bytes = width * job->size;
  while (rows > 1) {
    int64_t pairs = rows / 2;
    rows -= pairs;
    combine(job, scratch, values, values + rows * row_bytes, pairs * width);
    if (rows > pairs && values != scratch)
      memcpy(scratch + pairs * row_bytes, values + pairs * row_bytes, (size_t)row_bytes);
    values = scratch;
  }
  return values;
}

// Level N holds the fold of 2^N rows whenever bit N of `count` is set.
typedef struct {
  int64_t count, width;
  alignas(CACHE_LINE) char levels[PART_LEVELS + 1][BUFFER_BYTES];
} fold_tree;

static void tree_add(const reduce_job *job, fold_tree *tree, const char *row) {
  int top = __builtin_ctzll(~(uint64_t)tree->count++);
  char *sum = tree->levels[top];
  if (top == 0) memcpy(sum, row, (size_t)(tree->width * job->size));
  for (int level = 0; level < top; level++)
    combine(job, sum, tree->levels[level], level ? sum : row, tree->width);
}

static const char *tree_total(const reduce_job *job, fold_tree *tree) {
  int lowest = __builtin_ctzll((uint64_t)tree->count);
  char *total = tree->levels[lowest];
  for (int level = lowest + 1; tree->count >> level; level++)
    if (has_bit((uint64_t)tree->count, level))
      combine(job, total, tree->levels[level], total, tree->width);
  return total;
}

// A unit is one part of one block of results.
static void run_units(void *context, int64_t first, int64_t end) {
  const reduce_job *job = context;
  const tiling *tiles = &job->blocks.tiles;
  grid output = operand_grid(tiles, 0);
  alignas(CACHE_LINE) char scratch[BUFFER_BYTES];
  fold_tree tree;
  block_runner runner;
  block_cursor at;
  int64_t part = first % job->parts;
  runner_start(&runner, &job->blocks);
  cursor_seek(&at, tiles, first / job->parts * job->folded_blocks + part * PART_BLOCKS);
  for (int64_t unit = first; unit < end; unit++) {
    char *out = job->output + (part * job->part_stride + at.offset[0]) * job->size;
    int64_t blocks = smaller(PART_BLOCKS, job->folded_blocks - part * PART_BLOCKS);
    tree.count = 0;
    tree.width = job->columns_are_kept ? at.columns : 1;
    do {
      int64_t rows = job->columns_are_kept ? at.rows : at.rows * at.columns;
      tree_add(job, &tree,
               fold_rows(job, scratch, runner_run(&runner, &at, NULL), rows, tree.width));
      cursor_advance(&at, tiles);
    } while (tree.count < blocks);
    cpu_kernels.scatter(out, tree_total(job, &tree), &output, 1, tree.width);
    if (++part == job->parts) part = 0;
  }
}

tensa_status cpu_reduce(tensa_device *device, plan *reduction, tensa_op op) {
  (void)device;
  strided_loop *loop = &reduction->loop;
  const loop_operand *output = &loop->operands[0];
  uint32_t folded_axes = loop_reduced_axes(loop);
  int kept = loop->shape.ndim - __builtin_popcount(folded_axes);
  loop_move_axes_last(loop, folded_axes);

  reduce_job job;
  block_compile(&job.blocks, reduction);
  choose_tiles(&job, kept, !has_bit(folded_axes, loop->shape.ndim - 1));
  block_choose_readers(&job.blocks);
  const tiling *tiles = &job.blocks.tiles;
  job.combine = cpu_kernels.apply[op][tensa_dtypes[output->dtype].computed];
  job.size = tensa_dtypes[output->dtype].size;
  job.folded_blocks = 1;
  for (int axis = kept; axis < loop->shape.ndim; axis++) job.folded_blocks *= tiles->blocks[axis];
  job.parts = divide_up(job.folded_blocks, PART_BLOCKS);

  TENSA_SCOPED tensa_tensor partials = {0};
  if (job.parts > 1) TENSA_TRY(plan_make_partials(reduction, job.parts, &partials));
  job.output = job.parts > 1 ? tensa_host_data(&partials) : output->storage->memory;
  job.part_stride = partials.strides[0];
  int64_t unit_cost = block_cost(&job.blocks) * smaller(job.folded_blocks, PART_BLOCKS);
  parallel_ranges(tiles->block_count / job.folded_blocks * job.parts, unit_cost, run_units, &job);
  return job.parts > 1 ? plan_fold_partials(reduction, op, &partials) : TENSA_OK;
}
