// A core reads memory much faster from several places in turn than from one, because hardware only
// prefetches so far along each. So a large loop is cut into lanes along its first axis, and every
// block takes a short turn in each of them.
#ifndef TENSA_BACKEND_CPU_LANES_H
#define TENSA_BACKEND_CPU_LANES_H

#include "plan/plan.h"

enum { MOST_LANES = 4 };

typedef struct {
  int64_t count;
  int64_t length; // along the first axis; lanes may leave its last few positions over
  int64_t turn;   // the most elements that a block should take from one lane
} lane_split;

static inline lane_split single_lane(const strided_loop *loop) {
  return (lane_split){1, loop->shape.size[0], INT64_MAX};
}

// False if the loop is too small for choose_lanes to give it several.
bool is_worth_lanes(const strided_loop *loop);

// The more operands a loop reads, the fewer lanes it needs. `reads_output` counts the output among
// them: unless it is streamed, the cache reads each line before it is written.
lane_split choose_lanes(const plan *map, bool reads_output);

// In elements, from one lane of an operand to the next.
static inline int64_t lane_stride(const lane_split *lanes, const loop_operand *operand) {
  return lanes->count > 1 ? lanes->length * operand->strides[0] : 0;
}

// Shrinks the loop to what the lanes leave over. Returns false if that is nothing.
bool keep_leftover(strided_loop *loop, const lane_split *lanes);

#endif
