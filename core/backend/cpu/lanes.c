#include "backend/cpu/lanes.h"

#include "backend/cpu/kernels/kernels.h"
#include "base/integers.h"

enum {
  // Less than this is likely to be in the cache already.
  FEWEST_BYTES = 8 << 20,
  // Short turns keep the most lanes busy, but each has a cost for every step and for packing.
  TURN_BYTES = 512,
  STEPS_PER_TURN = 6,
  SHORTEST_TURN = 128, // elements
};

// The bytes of memory that an operand passes over for each element; 0 if it mostly repeats.
static int64_t pace_of(const strided_loop *loop, int operand) {
  const loop_operand *source = &loop->operands[operand];
  int64_t size = tensa_dtypes[source->dtype].size, repeats = 1;
  for (int axis = 0; axis < loop->shape.ndim; axis++)
    if (source->strides[axis] == 0) repeats *= loop->shape.size[axis];
  int fastest = loop_fastest_axis(loop, operand);
  if (!source->storage || repeats > size || fastest < 0) return 0;
  return smaller(magnitude(source->strides[fastest]) * size, CACHE_LINE);
}

bool is_worth_lanes(const strided_loop *loop) {
  return tensa_element_count(&loop->shape) >= FEWEST_BYTES / CACHE_LINE;
}

lane_split choose_lanes(const plan *map, bool reads_output) {
  const strided_loop *loop = &map->loop;
  int64_t count = tensa_element_count(&loop->shape), streams = 0, pace = 0, packing = 1;
  if (!is_worth_lanes(loop)) return single_lane(loop);
  int last = loop->shape.ndim - 1;
  for (int i = reads_output ? 0 : 1; i < loop->count; i++) {
    const loop_operand *operand = &loop->operands[i];
    int64_t own = pace_of(loop, i), size = tensa_dtypes[operand->dtype].size;
    if (own == 0) continue;
    streams++;
    pace = larger(pace, own);
    if (operand->strides[last] != 1 || loop->shape.size[last] * size < CACHE_LINE)
      packing = larger(packing, size < 4 ? 4 : 2);
  }
  if (pace == 0 || count < FEWEST_BYTES / pace) return single_lane(loop);
  int64_t turn_bytes = TURN_BYTES * packing * divide_up(map->code.count, STEPS_PER_TURN);
  int64_t most = packing > 2 ? MOST_LANES / 2 : MOST_LANES;
  lane_split lanes = {.count = smaller(larger(most / streams, 1), loop->shape.size[0]),
                      .turn = larger(turn_bytes / pace, SHORTEST_TURN)};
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
