#include "backend/cpu/tiling.h"

#include "base/integers.h"

// Below this many elements, starting a block costs more than running it.
enum { WORTHWHILE_BLOCK = 64 };

void tiling_start(tiling *tiles, const strided_loop *loop, int row_axis, int64_t rows,
                  int column_axis, int64_t columns) {
  const int64_t *size = loop->shape.size;
  tiles->loop = loop;
  tiles->row_axis = row_axis;
  tiles->column_axis = column_axis;
  tiles->rows = row_axis == NO_AXIS ? 1 : smaller(rows, size[row_axis]);
  tiles->columns = smaller(columns, size[column_axis]);
  tiles->block_count = 1;
  for (int axis = 0; axis < loop->shape.ndim; axis++) {
    int64_t extent = axis == column_axis ? tiles->columns : axis == row_axis ? tiles->rows : 1;
    tiles->extent[axis] = extent;
    tiles->blocks[axis] = extent == size[axis] ? 1 : divide_up(size[axis], extent);
    tiles->block_count *= tiles->blocks[axis];
  }
}

void tiling_in_order(tiling *tiles, const strided_loop *loop, int64_t capacity) {
  const int64_t *size = loop->shape.size;
  int last = loop->shape.ndim - 1, row_axis = last - 1;
  int64_t columns = smaller(size[last], capacity);
  // The short axes that this skips are still walked first, so the cache sees the same order.
  for (int axis = last - 2; axis >= 0 && size[row_axis] * columns < WORTHWHILE_BLOCK; axis--)
    if (size[axis] > size[row_axis]) row_axis = axis;
  tiling_start(tiles, loop, row_axis, capacity / columns, last, columns);
}

static int64_t extent_here(const block_cursor *cursor, const tiling *tiles, int axis) {
  if (axis == NO_AXIS) return 1;
  int64_t start = cursor->index[axis] * tiles->extent[axis];
  return smaller(tiles->extent[axis], tiles->loop->shape.size[axis] - start);
}

static void move_along(block_cursor *cursor, const tiling *tiles, int axis, int64_t blocks) {
  cursor->index[axis] += blocks;
  for (int i = 0; i < tiles->loop->count; i++)
    cursor->offset[i] += blocks * tiles->extent[axis] * tiles->loop->operands[i].strides[axis];
}

static void measure_block(block_cursor *cursor, const tiling *tiles) {
  cursor->rows = extent_here(cursor, tiles, tiles->row_axis);
  cursor->columns = extent_here(cursor, tiles, tiles->column_axis);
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

void cursor_advance(block_cursor *cursor, const tiling *tiles) {
  int axis = tiles->loop->shape.ndim - 1;
  for (; axis >= 0 && cursor->index[axis] + 1 == tiles->blocks[axis]; axis--)
    if (cursor->index[axis] > 0) move_along(cursor, tiles, axis, -cursor->index[axis]);
  if (axis >= 0) move_along(cursor, tiles, axis, 1);
  measure_block(cursor, tiles);
}
