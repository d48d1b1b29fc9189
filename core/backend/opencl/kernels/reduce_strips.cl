// A large reduction on a device without lanes. The loop's `axis`, of `length` elements, counts in
// strips of TILE, and an item keeps a total for each member of a strip, which the compiler puts in
// vectors. Along a kept axis those are the results; along a folded one, they are folded in the end.
typedef struct {
  long axis, length, all_results;
} strip_axis;

#define MEMBER_STRIDE(operand)                                                                     \
  (known_strides[operand][0] == UNKNOWN_STRIDE ? loop.operands[operand].stride[strips.axis] / TILE \
                                               : known_strides[operand][0])

kernel void reduce_strips(LAYOUT, reduction_split split, strip_axis strips,
                          global element *out PARAMETERS) {
  count_t part = part_of(split, GROUP(0)), result = result_of(split, GROUP(0));
  index_t base[OPERANDS], start[OPERANDS];
  START(base, loop);
  LOCATE(base, loop, split.folded_axes, loop.ndim, result);

  bool is_folded = strips.axis < split.folded_axes;
  long first = part * split.part_step, end = min(first + split.part_length, split.folded_count);
  element totals[TILE] = {(element)0}, lost[TILE] = {(element)0};
  int begun = 0;
  for (long position = first; position < end; position++) {
    EACH_OPERAND start[operand] = base[operand];
    LOCATE(start, loop, 0, split.folded_axes, position);
    long strip = (is_folded ? position : (long)result) % loop.size[strips.axis];
    int members = min((long)TILE, strips.length - strip * TILE);
    INDEPENDENT for (int member = 0; member < members; member++) {
      index_t at[OPERANDS];
      EACH_OPERAND at[operand] = start[operand] + (index_t)member * MEMBER_STRIDE(operand);
      fold(&totals[member], &lost[member], EVALUATE(READ_AT), member >= begun);
    }
    begun = max(begun, members);
  }
  for (int member = 1; is_folded && member < begun; member++)
    fold(totals, lost, totals[member], false);
  out += base[0] + (long)part * strips.all_results;
  for (int member = 0; member < (is_folded ? 1 : begun); member++)
    out[member * MEMBER_STRIDE(0)] = totals[member];
}
