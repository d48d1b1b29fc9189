// Launching reductions.
#include "backend/opencl/launch.h"
#include "base/integers.h"

enum {
  // Enough items to fill a large GPU, each with enough to do to be worth starting.
  REDUCTION_ITEMS = 1 << 17,
  SHORTEST_PART = 64,
};

// As in kernels/reduce.cl.
typedef struct {
  int64_t results, parts, folded_axes, folded_count;
  int64_t parts_are_adjacent, part_step, element_step, part_length;
} reduction_split;

static reduction_split split_reduction(const opencl_device *device, const strided_loop *loop) {
  uint32_t folded = loop_reduced_axes(loop);
  reduction_split split = {
      .results = 1, .folded_count = 1, .folded_axes = __builtin_popcount(folded)};
  for (int axis = 0; axis < loop->shape.ndim; axis++)
    *(has_bit(folded, axis) ? &split.folded_count : &split.results) *= loop->shape.size[axis];
  split.part_length = larger(
      divide_up(split.folded_count, divide_up(REDUCTION_ITEMS, split.results)), SHORTEST_PART);
  split.parts = divide_up(split.folded_count, split.part_length);
  split.parts_are_adjacent = has_bit(folded, loop->shape.ndim - 1);
  // A GPU wants neighbouring items on neighbouring elements; a CPU wants each on a run of its own.
  split.part_step = device->has_lanes ? 1 : split.part_length;
  split.element_step = device->has_lanes ? split.parts : 1;
  return split;
}

tensa_status opencl_reduce(tensa_device *device, plan *reduction, tensa_op combine) {
  strided_loop *loop = &reduction->loop;
  reduction_split split = split_reduction(as_opencl(device), loop);
  loop_move_axes_last(loop, loop_reduced_axes(loop));
  TENSA_SCOPED tensa_tensor partials = {0};
  if (split.parts > 1) TENSA_TRY(plan_make_partials(reduction, split.parts, &partials));

  kernel_source source = {{.family = REDUCE_KERNELS, .combine = (uint8_t)combine},
                          &reduction->code};
  kernel_call call = {.name = "reduce", .items = split.results * split.parts};
  layout_argument layout;
  call_pass_layout(&call, &source, loop, &layout);
  call_pass(&call, &split, sizeof split);
  call_pass_buffer(&call, split.parts > 1 ? partials.storage : loop->operands[0].storage);
  call_pass_inputs(&call, reduction);
  TENSA_TRY(opencl_launch(as_opencl(device), &source, &call));
  return split.parts > 1 ? plan_fold_partials(reduction, combine, &partials) : TENSA_OK;
}
