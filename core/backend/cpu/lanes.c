#include "backend/cpu/lanes.h"

#include "backend/cpu/kernels/kernels.h"
#include "base/integers.h"

enum {
  // Less than this is likely to be in the cache already.
  FEWEST_BYTES = 8 << 20,
  // Short turns keep the most lanes busy, but each has a cost for every step.
  TURN_BYTES = 512,
  STEPS_PER_TURN = 6,
  SHORTEST_TURN = 128, // elements
  MOST_STREAMS = 8,    // over all operands and lanes
};

// False for an operand that mostly repeats, and so stays in the cache.
static bool is_stream(const strided_loop *loop, const loop_operand *operand) {
  int64_t repeats = 1;
  for (int axis = 0; axis < loop->shape.ndim; axis++)
    if (operand->strides[axis] == 0) repeats *= loop->shape.size[axis];
  return operand->storage && repeats <= tensa_dtypes[operand->dtype].size;
}

bool is_worth_lanes(const strided_loop *loop) {
  return tensa_element_count(&loop->shape) >= FEWEST_BYTES / CACHE_LINE;
}

lane_split choose_lanes(const plan *map, bool reads_output) {
  const strided_loop *loop = &map->loop;
  if (!is_worth_lanes(loop)) return single_lane(loop);
  int64_t streams = 0, widest = 1;
  int last = loop->shape.ndim - 1;
  for (int i = reads_output ? 0 : 1; i < loop->count; i++) {
    const loop_operand *operand = &loop->operands[i];
    int64_t size = tensa_dtypes[operand->dtype].size;
    if (!is_stream(loop, operand)) continue;
    // Packing an operand in short turns costs as much as the lanes gain.
    if (operand->strides[last] != 1 || loop->shape.size[last] * size < CACHE_LINE)
      return single_lane(loop);
    streams++;
    widest = larger(widest, size);
  }
  if (streams == 0 || tensa_element_count(&loop->shape) < FEWEST_BYTES / widest)
    return single_lane(loop);
  int64_t most = smaller(MOST_LANES, larger(MOST_STREAMS / streams, 1));
  int64_t turn_bytes = TURN_BYTES * divide_up(map->code.count, STEPS_PER_TURN);
  lane_split lanes = {.count = smaller(most, loop->shape.size[0]),
                      .turn = larger(turn_bytes / widest, SHORTEST_TURN)};
  if (lanes.count == 1) return single_lane(loop);
  lanes.length = loop->shape.size[0] / lanes.count;
  // Flat lanes start on a cache line, but on different sets of the cache.
  if (loop->shape.ndim == 1) lanes.length = ((lanes.length / CACHE_LINE - 1) | 1) * CACHE_LINE;
  return lanes;
}

bool keep_leftover(strided_loop *loop, const lane_split *lanes) {
  int64_t covered = lanes->count * lanes->length;
  if (covered == loop->shape.size[0]) return false;
  loop->shape.size[0] -= covered;
  for (int i = 0; i < loop->count; i++)
    loop->operands[i].offset += covered * loop->operands[i].strides[0];
  loop_simplify(loop, 0);
  return true;
}
