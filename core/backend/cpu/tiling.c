#include "backend/cpu/tiling.h"

#include "base/integers.h"

// A block with fewer elements costs about as much to start as to run.
enum { WORTHWHILE_BLOCK = 256 };
// This many rows are better left evenly spaced, so that they can be shuffled.
enum { ENOUGH_ROWS = 64 };
// Whole vectors and whole groups of a shuffle, whatever the dtype.
enum { EXTENT_STEP = 32 };

static int64_t size_along(const tiling *tiles, int axis) { return tiles->loop->shape.size[axis]; }

// Lists the offsets of an operand's rows, from the first axis that spaces them unevenly.
static void stack_rows(const tiling *tiles, const int64_t *strides, int64_t *offsets,
                       grid *layout) {
  uint32_t left = tiles->stacked_axes;
  bool is_even = true;
  for (int64_t covered = 1; covered < tiles->rows;) {
    int axis = left ? bit_length(left) - 1 : tiles->row_axis;
    int64_t stride = strides[axis] * layout->size, end = covered * tiles->extent[axis];
    left &= ~(1U << axis);
    if (covered == 1) layout->row_stride = stride;
    if (is_even && stride != covered * layout->row_stride) {
      for (int64_t row = 0; row < covered; row++) offsets[row] = row * layout->row_stride;
      is_even = false;
    }
    for (int64_t row = covered; !is_even && row < end; row++)
      offsets[row] = offsets[row - covered] + stride;
    covered = end;
  }
  if (!is_even) layout->row_offsets = offsets;
}

static void describe_operand(tiling *tiles, int index) {
  const loop_operand *operand = &tiles->loop->operands[index];
  int64_t size = tensa_dtypes[operand->dtype].size;
  tiles->step[index] = tiles->extent[tiles->inner_axis] * operand->strides[tiles->inner_axis];
  tiles->grids[index] =
      even_grid(size, row_stride(tiles, index) * size, column_stride(tiles, index) * size);
  if (tiles->stacked_axes)
    stack_rows(tiles, operand->strides, tiles->row_offsets + index * tiles->rows,
               &tiles->grids[index]);
}

static void cut(tiling *tiles, int row_axis, int64_t row_extent, int column_axis, int64_t columns) {
  tiles->row_axis = row_axis;
  tiles->column_axis = column_axis;
  tiles->block_count = 1;
  tiles->inner_axis = column_axis;
  for (int axis = 0; axis < tiles->loop->shape.ndim; axis++) {
    int64_t size = size_along(tiles, axis), extent = has_bit(tiles->stacked_axes, axis) ? size : 1;
    if (axis == row_axis) extent = smaller(row_extent, size);
    if (axis == column_axis) extent = smaller(columns, size);
    tiles->extent[axis] = extent;
    tiles->blocks[axis] = extent == size ? 1 : divide_up(size, extent);
    tiles->block_count *= tiles->blocks[axis];
    if (tiles->blocks[axis] > 1) tiles->inner_axis = axis;
  }
  tiles->rows = row_axis == NO_AXIS ? 1 : tiles->extent[row_axis] * tiles->stacked_rows;
  tiles->columns = tiles->extent[column_axis];
  for (int i = 0; i < tiles->loop->count; i++) describe_operand(tiles, i);
}

static void start(tiling *tiles, const strided_loop *loop) {
  tiles->loop = loop;
  tiles->stacked_axes = 0;
  tiles->stacked_rows = 1;
}

void tiling_start(tiling *tiles, const strided_loop *loop, int row_axis, int64_t rows,
                  int column_axis, int64_t columns) {
  start(tiles, loop);
  cut(tiles, row_axis, rows, column_axis, columns);
}

// Cuts an axis into nearly equal pieces of whole vectors, so that the last one is no sliver.
static int64_t even_extent(int64_t size, int64_t longest) {
  if (size <= longest) return size;
  if (longest < EXTENT_STEP) return longest;
  longest -= longest % EXTENT_STEP;
  return round_up_to(divide_up(size, divide_up(size, longest)), EXTENT_STEP);
}

bool needs_stacking(const strided_loop *loop, int row_axis) {
  const tensa_shape *shape = &loop->shape;
  return shape->ndim > 2 && shape->size[row_axis] < ENOUGH_ROWS &&
         shape->size[row_axis] * shape->size[shape->ndim - 1] < WORTHWHILE_BLOCK;
}

// Stacks `axis` and then others, for as long as two such stacks fit. Returns the first that is not.
static int stack_axes(tiling *tiles, int axis, int64_t most_rows) {
  uint32_t left = ((1U << (tiles->loop->shape.ndim - 1)) - 1) & ~(1U << axis);
  while (left && size_along(tiles, axis) <= most_rows / 2 / tiles->stacked_rows) {
    tiles->stacked_axes |= 1U << axis;
    tiles->stacked_rows *= size_along(tiles, axis);
    axis = bit_length(left) - 1;
    left &= ~(1U << axis);
  }
  return axis;
}

void tiling_in_order(tiling *tiles, const strided_loop *loop, int64_t capacity,
                     int first_row_axis) {
  start(tiles, loop);
  int last = loop->shape.ndim - 1, row_axis = first_row_axis;
  int64_t columns = even_extent(size_along(tiles, last), capacity);
  if (row_axis == NO_AXIS || columns < size_along(tiles, last)) {
    cut(tiles, row_axis, 1, last, columns);
    return;
  }
  int64_t rows = capacity / columns;
  if (needs_stacking(loop, row_axis)) {
    int64_t listed_rows = smaller(rows, ROW_OFFSET_ROOM / loop->count);
    row_axis = stack_axes(tiles, row_axis, listed_rows);
    if (tiles->stacked_axes) rows = listed_rows / tiles->stacked_rows;
  }
  cut(tiles, row_axis, even_extent(size_along(tiles, row_axis), rows), last, columns);
}

static int64_t extent_here(const block_cursor *cursor, const tiling *tiles, int axis) {
  if (axis == NO_AXIS) return 1;
  int64_t start = cursor->index[axis] * tiles->extent[axis];
  return smaller(tiles->extent[axis], size_along(tiles, axis) - start);
}

static void move_along(block_cursor *cursor, const tiling *tiles, int axis, int64_t blocks) {
  cursor->index[axis] += blocks;
  for (int i = 0; i < tiles->loop->count; i++)
    cursor->offset[i] += blocks * tiles->extent[axis] * tiles->loop->operands[i].strides[axis];
}

static void measure_block(block_cursor *cursor, const tiling *tiles) {
  cursor->rows = extent_here(cursor, tiles, tiles->row_axis) * tiles->stacked_rows;
  cursor->columns = extent_here(cursor, tiles, tiles->column_axis);
  int inner = tiles->inner_axis;
  bool ends_short = tiles->blocks[inner] * tiles->extent[inner] != size_along(tiles, inner);
  cursor->alike = tiles->blocks[inner] - 1 - cursor->index[inner] - ends_short;
}

void cursor_seek(block_cursor *cursor, const tiling *tiles, int64_t block) {
  for (int i = 0; i < tiles->loop->count; i++) cursor->offset[i] = tiles->loop->operands[i].offset;
  for (int axis = tiles->loop->shape.ndim - 1; axis >= 0; axis--) {
    cursor->index[axis] = 0;
    if (block == 0) continue;
    move_along(cursor, tiles, axis, block % tiles->blocks[axis]);
    block /= tiles->blocks[axis];
  }
  measure_block(cursor, tiles);
}

void cursor_carry(block_cursor *cursor, const tiling *tiles) {
  int axis = tiles->inner_axis;
  for (; axis >= 0 && cursor->index[axis] + 1 == tiles->blocks[axis]; axis--)
    if (cursor->index[axis] > 0) move_along(cursor, tiles, axis, -cursor->index[axis]);
  if (axis >= 0) move_along(cursor, tiles, axis, 1);
  measure_block(cursor, tiles);
}
