// Choosing the kernel and the work sizes for a reduction.
#include "backend/opencl/classes.h"
#include "backend/opencl/launch.h"
#include "backend/run.h"
#include "base/integers.h"

enum {
  // Enough items to fill a large GPU, or to share among a CPU's cores,
  REDUCTION_ITEMS = 1 << 17,
  STRIP_ITEMS = 1 << 8,
  // each with enough to do to be worth starting.
  SHORTEST_PART = 64,
  SHORTEST_STRIP = 16,
  // The totals of a folded strip must be folded one by one, so it is the shorter.
  FOLDED_STRIP = 64,
  KEPT_STRIP = 128,
};

// As in kernels/fold.cl.
typedef struct {
  int64_t results, parts, folded_axes, folded_count;
  int64_t parts_are_adjacent, part_step, element_step, part_length;
} reduction_split;

// As in kernels/reduce_strips.cl.
typedef struct {
  int64_t axis, length, all_results;
} strip_axis;

static int64_t count_results(const strided_loop *loop, int folded_axes) {
  int64_t results = 1;
  for (int axis = 0; axis < loop->shape.ndim - folded_axes; axis++)
    results *= loop->shape.size[axis];
  return results;
}

// The folded axes are the last ones.
static void split_reduction(const opencl_device *device, const strided_loop *loop, int64_t items,
                            reduction_split *split) {
  split->results = count_results(loop, (int)split->folded_axes);
  split->folded_count = tensa_element_count(&loop->shape) / split->results;
  split->part_length =
      larger(divide_up(split->folded_count, divide_up(items, split->results)), SHORTEST_PART);
  split->parts = divide_up(split->folded_count, split->part_length);
  // A GPU wants neighbouring items on neighbouring elements; a CPU wants each on a run of its own.
  split->part_step = device->has_lanes ? 1 : split->part_length;
  split->element_step = device->has_lanes ? split->parts : 1;
}

// Makes one axis count in strips: the one that runs along memory, or else the innermost folded one.
static bool choose_strips(strided_loop *loop, const reduction_split *split, kernel_traits *traits,
                          strip_axis *out) {
  int depth = split->parts_are_adjacent ? 0 : (int)split->folded_axes;
  if (inner_size(loop, depth) < SHORTEST_STRIP) depth = 0;
  if (inner_size(loop, depth) < SHORTEST_STRIP) return false;
  *out = (strip_axis){depth, inner_size(loop, depth), count_results(loop, (int)split->folded_axes)};
  traits->family = STRIP_KERNELS;
  traits->has_wide_indices = true;
  traits->cell = 1;
  traits->tile = depth == 0 ? FOLDED_STRIP : KEPT_STRIP;
  strided_loop outer = *loop;
  outer.shape.ndim -= depth;
  note_known_strides(&outer, 1, traits);
  int axis = outer.shape.ndim - 1;
  loop->shape.size[axis] = divide_up(out->length, traits->tile);
  for (int i = 0; i < loop->count; i++) loop->operands[i].strides[axis] *= traits->tile;
  return true;
}

tensa_status opencl_reduce(tensa_device *base, plan *reduction, tensa_op combine) {
  opencl_device *device = as_opencl(base);
  strided_loop loop = reduction->loop;
  uint32_t folded = loop_reduced_axes(&loop);
  reduction_split split = {.folded_axes = __builtin_popcount(folded),
                           .parts_are_adjacent = has_bit(folded, loop.shape.ndim - 1)};
  loop_move_axes_last(&loop, folded);
  kernel_source source = {{.family = REDUCE_KERNELS, .combine = (uint8_t)combine},
                          &reduction->code};
  strip_axis strips;
  bool has_strips = !device->has_lanes && deserves_layout_class(&loop) &&
                    choose_strips(&loop, &split, &source.traits, &strips);
  split_reduction(device, &loop, has_strips ? STRIP_ITEMS : REDUCTION_ITEMS, &split);
  TENSA_SCOPED tensa_tensor partials = {0};
  if (split.parts > 1) TENSA_TRY(plan_make_partials(reduction, split.parts, &partials));

  int64_t items = split.results * split.parts;
  kernel_call call = {.name = "reduce", .items = items};
  if (has_strips) call = (kernel_call){.name = "reduce_strips", .groups = {items}};
  layout_argument layout;
  call_pass_layout(&call, &source, &loop, &layout);
  call_pass(&call, &split, sizeof split);
  if (has_strips) call_pass(&call, &strips, sizeof strips);
  call_pass_buffer(&call, split.parts > 1 ? partials.storage : loop.operands[0].storage);
  call_pass_inputs(&call, reduction);
  TENSA_TRY(opencl_launch(device, &source, &call));
  return split.parts > 1 ? plan_fold_partials(reduction, combine, &partials) : TENSA_OK;
}
