#include "backend/cpu/tiling.h"

#include "base/integers.h"

// Below this many elements, starting a block costs more than running it.
enum { WORTHWHILE_BLOCK = 64 };
// Whole vectors and whole groups of a shuffle, whatever the dtype.
enum { EXTENT_STEP = 32 };

static int64_t size_along(const tiling *tiles, int axis) {
  return axis == 0 ? tiles->lanes.length : tiles->loop->shape.size[axis];
}

static void cut(tiling *tiles, int row_axis, int64_t rows, int column_axis, int64_t columns) {
  const strided_loop *loop = tiles->loop;
  tiles->row_axis = row_axis;
  tiles->column_axis = column_axis;
  tiles->rows = row_axis == NO_AXIS ? 1 : smaller(rows, size_along(tiles, row_axis));
  tiles->columns = smaller(columns, size_along(tiles, column_axis));
  tiles->block_count = 1;
  tiles->inner_axis = column_axis;
  for (int axis = 0; axis < loop->shape.ndim; axis++) {
    int64_t extent = axis == column_axis ? tiles->columns : axis == row_axis ? tiles->rows : 1;
    int64_t size = size_along(tiles, axis);
    tiles->extent[axis] = extent;
    tiles->blocks[axis] = extent == size ? 1 : divide_up(size, extent);
    tiles->block_count *= tiles->blocks[axis];
    if (tiles->blocks[axis] > 1) tiles->inner_axis = axis;
  }
  int inner = tiles->inner_axis;
  for (int i = 0; i < loop->count; i++)
    tiles->step[i] = tiles->extent[inner] * loop->operands[i].strides[inner];
}

void tiling_start(tiling *tiles, const strided_loop *loop, int row_axis, int64_t rows,
                  int column_axis, int64_t columns) {
  tiles->loop = loop;
  tiles->lanes = single_lane(loop);
  cut(tiles, row_axis, rows, column_axis, columns);
}

// Cuts an axis into nearly equal pieces of whole vectors, so that the last one is no sliver.
static int64_t even_extent(int64_t size, int64_t longest) {
  if (size <= longest) return size;
  if (longest < EXTENT_STEP) return longest;
  longest -= longest % EXTENT_STEP;
  return round_up_to(divide_up(size, divide_up(size, longest)), EXTENT_STEP);
}

void tiling_in_order(tiling *tiles, const strided_loop *loop, lane_split lanes, int64_t capacity) {
  tiles->loop = loop;
  tiles->lanes = lanes;
  capacity = smaller(larger(capacity / lanes.count, 1), lanes.turn);
  int last = loop->shape.ndim - 1, row_axis = last - 1;
  int64_t columns = even_extent(size_along(tiles, last), capacity);
  if (row_axis == NO_AXIS || columns < size_along(tiles, last)) {
    cut(tiles, row_axis, 1, last, columns);
    return;
  }
  // The short axes that this skips are still walked first, so the cache sees the same order.
  for (int axis = last - 2; axis >= 0 && size_along(tiles, row_axis) * columns < WORTHWHILE_BLOCK;
       axis--)
    if (size_along(tiles, axis) > size_along(tiles, row_axis)) row_axis = axis;
  cut(tiles, row_axis, even_extent(size_along(tiles, row_axis), capacity / columns), last, columns);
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
  cursor->rows = extent_here(cursor, tiles, tiles->row_axis);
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
