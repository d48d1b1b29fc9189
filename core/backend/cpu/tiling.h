// Cuts a loop into two-dimensional blocks and walks over them.
#ifndef TENSA_BACKEND_CPU_TILING_H
#define TENSA_BACKEND_CPU_TILING_H

#include "backend/cpu/kernels/kernels.h"
#include "plan/plan.h"

enum { NO_AXIS = -1, ROW_OFFSET_ROOM = 1024 };

// A block is up to `rows` by `columns`, and one element thick along the axes that neither covers.
// Rows run along one axis, and through the whole of any short axes that are stacked inside it.
typedef struct {
  const strided_loop *loop;
  int row_axis, column_axis; // the first may be NO_AXIS
  uint32_t stacked_axes;
  int64_t stacked_rows; // for each position along the row axis
  int64_t rows, columns;
  int64_t extent[TENSA_MAX_RANK]; // of a block
  int64_t blocks[TENSA_MAX_RANK];
  int64_t block_count;
  int inner_axis;             // along which consecutive blocks usually lie
  int64_t step[MAX_OPERANDS]; // from one such block to the next
  grid grids[MAX_OPERANDS];
  int64_t row_offsets[ROW_OFFSET_ROOM]; // which the grids point into
} tiling;

// The sizes are upper bounds; a block never outgrows its axes.
void tiling_start(tiling *tiles, const strided_loop *loop, int row_axis, int64_t rows,
                  int column_axis, int64_t columns);

// True if the last axis and `row_axis` are too short to make a block by themselves.
bool needs_stacking(const strided_loop *loop, int row_axis);

// Blocks of at most `capacity` elements along the last axis, spanning rows when that is short.
// Those come from `first_row_axis`, and if it needs stacking, from the axes before the last.
void tiling_in_order(tiling *tiles, const strided_loop *loop, int64_t capacity, int first_row_axis);

// In elements, where no axes are stacked.
static inline int64_t row_stride(const tiling *tiles, int operand) {
  return tiles->row_axis == NO_AXIS ? 0 : tiles->loop->operands[operand].strides[tiles->row_axis];
}

static inline int64_t column_stride(const tiling *tiles, int operand) {
  return tiles->loop->operands[operand].strides[tiles->column_axis];
}

// Blocks are numbered in the loop's axis order.
typedef struct {
  int64_t rows, columns;        // fewer than the tiling's at the far edges
  int64_t alike;                // how many of the next blocks differ from this one by steps alone
  int64_t offset[MAX_OPERANDS]; // of the block's first element
  int64_t index[TENSA_MAX_RANK];
} block_cursor;

void cursor_seek(block_cursor *cursor, const tiling *tiles, int64_t block);

// The general case of cursor_advance.
void cursor_carry(block_cursor *cursor, const tiling *tiles);

static inline void cursor_advance(block_cursor *cursor, const tiling *tiles) {
  if (cursor->alike <= 0) {
    cursor_carry(cursor, tiles);
    return;
  }
  cursor->alike--;
  cursor->index[tiles->inner_axis]++;
  for (int i = 0; i < tiles->loop->count; i++) cursor->offset[i] += tiles->step[i];
}

#endif
