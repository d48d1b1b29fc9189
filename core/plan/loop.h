// A loop over the elements of several strided operands at once.
#ifndef TENSA_PLAN_LOOP_H
#define TENSA_PLAN_LOOP_H

#include "plan/program.h"
#include "tensa/tensor.h"

enum { MAX_OPERANDS = 1 + MAX_INPUTS };

typedef struct {
  tensa_storage *storage; // borrowed; NULL for positions
  tensa_dtype dtype;
  int64_t offset;
  int64_t strides[TENSA_MAX_RANK];
} loop_operand;

// Operand 0 is the one written. In a reduction, its stride is 0 along the reduced axes.
typedef struct {
  tensa_shape shape;
  int count;
  loop_operand operands[MAX_OPERANDS];
} strided_loop;

void loop_start(strided_loop *loop, const tensa_shape *shape);

// The tensor must broadcast to the loop's shape.
void loop_add(strided_loop *loop, const tensa_tensor *tensor);

// loop_start and loop_add for contiguous tensors of one size, which need no loop_simplify.
static inline void loop_start_flat(strided_loop *loop, int64_t count) {
  loop->shape.ndim = 1;
  loop->shape.size[0] = count;
  loop->count = 0;
}
void loop_add_flat(strided_loop *loop, const tensa_tensor *tensor);

// Rewrites a non-empty loop so that operand `leader` is visited in memory order, over as few axes
// as possible, but at least one.
void loop_simplify(strided_loop *loop, int leader);

// Makes every operand take the axis from its far end.
void loop_flip_axis(strided_loop *loop, int axis);

// Moves the axes in `mask` after the others, keeping the order within both groups.
void loop_move_axes_last(strided_loop *loop, uint32_t mask);

// The axis along which the operand's stride is smallest but not 0; -1 if there is none.
int loop_fastest_axis(const strided_loop *loop, int operand);

// The input with the most distinct elements, whose layout matters most; 0 if there is none.
int loop_largest_input(const strided_loop *loop);

// The fastest axis of an input that is not read fastest along the last one; -1 if there is none.
int loop_transposed_axis(const strided_loop *loop);

// One bit for each axis that a reduction folds.
uint32_t loop_reduced_axes(const strided_loop *loop);

// True if all operands are contiguous along the only axis.
bool loop_is_flat(const strided_loop *loop);

#endif
