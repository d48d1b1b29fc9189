// Launching elementwise plans and reductions.
#include "backend/opencl/launch.h"
#include "base/integers.h"

enum {
  TILE = 16, // as in kernels/map.cl
  // Enough items to fill a large GPU, each with enough to do to be worth starting.
  REDUCTION_ITEMS = 1 << 17,
  SHORTEST_PART = 64,
};

static void pass_inputs(kernel_call *call, const plan *source) {
  for (int at = 0; at < source->code.count; at++) {
    const program_step *step = &source->code.steps[at];
    if (step->kind == STEP_LOAD)
      call_pass_buffer(call, source->loop.operands[step->slot + 1].storage);
    if (step->kind == STEP_CONSTANT)
      call_pass(call, &source->constants[step->slot], (size_t)step_size(&source->code, at));
  }
}

tensa_status opencl_map(tensa_device *device, const plan *map) {
  strided_loop loop = map->loop;
  const int64_t *size = loop.shape.size;
  int last = loop.shape.ndim - 1, across = loop_transposed_axis(&loop);
  int64_t count = tensa_element_count(&loop.shape);
  bool is_flat = loop_is_flat(&loop),
       is_tiled = across >= 0 && smaller(size[across], size[last]) >= TILE;
  kernel_call call = {.name = is_flat ? "map_flat" : "map_strided", .items = {count}};
  if (is_tiled) {
    int64_t tiles = count / size[across] / size[last] * divide_up(size[across], TILE) *
                    divide_up(size[last], TILE);
    loop_move_axes_last(&loop, 1U << across | 1U << last);
    call = (kernel_call){.name = "map_tiled",
                         .items = {tiles * TILE, TILE},
                         .group = {TILE, TILE},
                         .ungrouped = {"map_strided", count}};
  }
  kernel_source source = {{.family = MAP_KERNELS}, &map->code};
  layout_argument layout;
  call_pass_layout(&call, &source, &loop, &layout);
  if (!is_flat || is_tiled) call_pass(&call, &count, sizeof count);
  call_pass_buffer(&call, loop.operands[0].storage);
  pass_inputs(&call, map);
  return opencl_launch(as_opencl(device), &source, &call);
}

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
  split.part_step = device->is_gpu ? 1 : split.part_length;
  split.element_step = device->is_gpu ? split.parts : 1;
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
  kernel_call call = {.name = "reduce", .items = {split.results * split.parts}};
  layout_argument layout;
  call_pass_layout(&call, &source, loop, &layout);
  call_pass(&call, &split, sizeof split);
  call_pass_buffer(&call, split.parts > 1 ? partials.storage : loop->operands[0].storage);
  pass_inputs(&call, reduction);
  TENSA_TRY(opencl_launch(as_opencl(device), &source, &call));
  return split.parts > 1 ? plan_fold_partials(reduction, combine, &partials) : TENSA_OK;
}
