// Cuts a loop into two-dimensional blocks and walks over them.
#ifndef TENSA_BACKEND_CPU_TILING_H
#define TENSA_BACKEND_CPU_TILING_H

#include "plan/loop.h"

enum { NO_AXIS = -1 };

// A block is up to `rows` by `columns` along two axes, and one element thick along the others.
typedef struct {
  const strided_loop *loop;
  int row_axis, column_axis; // the first may be NO_AXIS
  int64_t rows, columns;
  int64_t extent[TENSA_MAX_RANK]; // of a block
  int64_t blocks[TENSA_MAX_RANK];
  int64_t block_count;
} tiling;

// The sizes are upper bounds; a block never outgrows its axes.
void tiling_start(tiling *tiles, const strided_loop *loop, int row_axis, int64_t rows,
                  int column_axis, int64_t columns);

// Blocks of at most `capacity` elements along the last axis, spanning rows when that is short.
void tiling_in_order(tiling *tiles, const strided_loop *loop, int64_t capacity);

static inline int64_t row_stride(const tiling *tiles, int operand) {
  return tiles->row_axis == NO_AXIS ? 0 : tiles->loop->operands[operand].strides[tiles->row_axis];
}

static inline int64_t column_stride(const tiling *tiles, int operand) {
  return tiles->loop->operands[operand].strides[tiles->column_axis];
}

// Blocks are numbered in the loop's axis order.
typedef struct {
  int64_t index[TENSA_MAX_RANK];
  int64_t offset[MAX_OPERANDS]; // of the block's first element
  int64_t rows, columns;        // fewer than the tiling's at the far edges
} block_cursor;

void cursor_seek(block_cursor *cursor, const tiling *tiles, int64_t block);
void cursor_advance(block_cursor *cursor, const tiling *tiles);

#endif
