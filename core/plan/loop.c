#include "plan/loop.h"

#include "base/integers.h"

void loop_start(strided_loop *loop, const tensa_shape *shape) {
  loop->shape = *shape;
  loop->count = 0;
}

void loop_add_flat(strided_loop *loop, const tensa_tensor *tensor) {
  loop_operand *operand = &loop->operands[loop->count++];
  operand->storage = tensor->storage;
  operand->dtype = tensor->dtype;
  operand->offset = tensor->offset;
  operand->strides[0] = 1;
}

void loop_add(strided_loop *loop, const tensa_tensor *tensor) {
  loop_add_flat(loop, tensor);
  loop_operand *operand = &loop->operands[loop->count - 1];
  int missing = loop->shape.ndim - tensor->shape.ndim;
  for (int axis = 0; axis < loop->shape.ndim; axis++) {
    bool repeats = axis < missing || tensor->shape.size[axis - missing] == 1;
    operand->strides[axis] = repeats ? 0 : tensor->strides[axis - missing];
  }
}

static void swap_values(int64_t *values, int a, int b) {
  int64_t value = values[a];
  values[a] = values[b];
  values[b] = value;
}

static void swap_axes(strided_loop *loop, int a, int b) {
  if (a == b) return;
  swap_values(loop->shape.size, a, b);
  for (int i = 0; i < loop->count; i++) swap_values(loop->operands[i].strides, a, b);
}

static void drop_unit_axes(strided_loop *loop) {
  int kept = 0;
  for (int axis = 0; axis < loop->shape.ndim; axis++)
    if (loop->shape.size[axis] != 1) swap_axes(loop, kept++, axis);
  loop->shape.ndim = kept;
}

void loop_flip_axis(strided_loop *loop, int axis) {
  for (int i = 0; i < loop->count; i++) {
    loop_operand *operand = &loop->operands[i];
    operand->offset += (loop->shape.size[axis] - 1) * operand->strides[axis];
    operand->strides[axis] = -operand->strides[axis];
  }
}

// Stride 0 sorts outermost: as unsigned, 0 - 1 is the largest key.
static void sort_axes(strided_loop *loop, const int64_t *strides) {
  for (int next = 1; next < loop->shape.ndim; next++)
    for (int at = next; at > 0 && (uint64_t)(strides[at - 1] - 1) < (uint64_t)(strides[at] - 1);
         at--)
      swap_axes(loop, at - 1, at);
}

static bool can_merge(const strided_loop *loop, int outer, int inner) {
  for (int i = 0; i < loop->count; i++) {
    const int64_t *strides = loop->operands[i].strides;
    if (strides[outer] != strides[inner] * loop->shape.size[inner]) return false;
  }
  return true;
}

static void merge_axes(strided_loop *loop) {
  for (int inner = 1; inner < loop->shape.ndim; inner++) {
    if (!can_merge(loop, inner - 1, inner)) continue;
    loop->shape.size[inner] *= loop->shape.size[inner - 1];
    loop->shape.size[inner - 1] = 1;
  }
  drop_unit_axes(loop);
}

void loop_simplify(strided_loop *loop, int leader) {
  const int64_t *strides = loop->operands[leader].strides;
  drop_unit_axes(loop);
  for (int axis = 0; axis < loop->shape.ndim; axis++)
    if (strides[axis] < 0) loop_flip_axis(loop, axis);
  sort_axes(loop, strides);
  merge_axes(loop);
  if (loop->shape.ndim > 0) return;
  loop->shape.ndim = 1;
  loop->shape.size[0] = 1;
  for (int i = 0; i < loop->count; i++) loop->operands[i].strides[0] = 1;
}

void loop_move_axes_last(strided_loop *loop, uint32_t mask) {
  int settled = 0;
  for (int axis = 0; axis < loop->shape.ndim; axis++) {
    if (has_bit(mask, axis)) continue;
    for (int at = axis; at > settled; at--) swap_axes(loop, at - 1, at);
    settled++;
  }
}

int loop_fastest_axis(const strided_loop *loop, int operand) {
  const int64_t *strides = loop->operands[operand].strides;
  int fastest = -1;
  for (int axis = 0; axis < loop->shape.ndim; axis++)
    if (strides[axis] != 0 &&
        (fastest < 0 || magnitude(strides[axis]) <= magnitude(strides[fastest])))
      fastest = axis;
  return fastest;
}

int loop_largest_input(const strided_loop *loop) {
  int largest = 0;
  int64_t most = 0;
  for (int i = 1; i < loop->count; i++) {
    int64_t distinct = loop->operands[i].storage ? 1 : 0;
    for (int axis = 0; axis < loop->shape.ndim; axis++)
      if (loop->operands[i].strides[axis] != 0) distinct *= loop->shape.size[axis];
    if (distinct <= most) continue;
    most = distinct;
    largest = i;
  }
  return largest;
}

int loop_transposed_axis(const strided_loop *loop) {
  int last = loop->shape.ndim - 1;
  for (int i = 1; i < loop->count; i++) {
    const loop_operand *input = &loop->operands[i];
    int fastest = loop_fastest_axis(loop, i);
    if (input->storage && input->strides[last] != 0 && fastest != last) return fastest;
  }
  return -1;
}

uint32_t loop_reduced_axes(const strided_loop *loop) {
  uint32_t mask = 0;
  for (int axis = 0; axis < loop->shape.ndim; axis++)
    if (loop->operands[0].strides[axis] == 0) mask |= 1U << axis;
  return mask;
}

bool loop_is_flat(const strided_loop *loop) {
  if (loop->shape.ndim != 1) return false;
  for (int i = 0; i < loop->count; i++)
    if (loop->operands[i].strides[0] != 1) return false;
  return true;
}
