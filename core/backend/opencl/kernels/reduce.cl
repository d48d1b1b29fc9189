// Each work-item folds one part of the elements behind one result. The loop's first `folded_axes`
// axes are the folded ones.
typedef struct {
  long results, parts, folded_axes, folded_count;
  long parts_are_adjacent; // whether neighbouring items share a result, or share a part
  long part_step;          // from one part's first element to the next part's
  long element_step, part_length;
} reduction_split;

kernel void reduce(LAYOUT, reduction_split split, global element *out PARAMETERS) {
  count_t item = get_global_id(0), results = split.results, parts = split.parts;
  if (get_global_id(0) >= (size_t)(split.results * split.parts)) return;
  count_t part = split.parts_are_adjacent ? item % parts : item / results;
  index_t base[OPERANDS], at[OPERANDS];
  START(base, loop);
  LOCATE(base, loop, split.folded_axes, loop.ndim,
         split.parts_are_adjacent ? item / parts : item % results);

  long first = part * split.part_step;
  long end = min(first + split.part_length * split.element_step, split.folded_count);
  element total = 0, lost = 0;
  for (long position = first; position < end; position += split.element_step) {
    EACH_OPERAND at[operand] = base[operand];
    LOCATE(at, loop, 0, split.folded_axes, position);
    element value = EVALUATE(READ_AT);
#ifdef IS_FLOAT_SUM
    // Kahan's summation. An infinite total has no error to carry.
    value -= lost;
    element sum = position == first ? value : total + value;
    lost = isfinite(sum) ? (sum - total) - value : (element)0;
    total = sum;
#else
    total = position == first ? value : combine(total, value);
#endif
  }
  out[base[0] + (long)part * split.results] = total;
}
