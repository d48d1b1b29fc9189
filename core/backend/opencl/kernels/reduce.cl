// Each work-item folds one part of the elements behind one result. The loop's first `folded_axes`
// axes are the folded ones.
typedef struct {
  long results, parts, folded_axes, folded_count;
  long parts_are_adjacent; // whether neighbouring items share a result, or share a part
  long part_step;          // from one part's first element to the next part's
  long element_step, part_length;
} reduction_split;

typedef struct {
  element total, lost;
} fold_state;

static inline fold_state fold(fold_state state, element value, bool is_first) {
#ifdef IS_FLOAT_SUM
  // Kahan's summation. An infinite total has no error to carry.
  value -= state.lost;
  element sum = is_first ? value : state.total + value;
  state.lost = sum * (PART)0 == (PART)0 ? (sum - state.total) - value : (element)0;
  state.total = sum;
#else
  state.total = is_first ? value : combine(state.total, value);
#endif
  return state;
}

kernel void reduce(LAYOUT, reduction_split split, global element *out PARAMETERS) {
  count_t item = get_global_id(0), results = split.results, parts = split.parts;
  if (get_global_id(0) >= (size_t)(split.results * split.parts)) return;
  count_t part = split.parts_are_adjacent ? item % parts : item / results;
  index_t base[OPERANDS], start[OPERANDS], at[OPERANDS];
  START(base, loop);
  LOCATE(base, loop, split.folded_axes, loop.ndim,
         split.parts_are_adjacent ? item / parts : item % results);

  index_t first = part * split.part_step, step = split.element_step;
  index_t end = min(first + split.part_length * split.element_step, split.folded_count);
  fold_state state = {(element)0, (element)0};
  // Divisions find where each run along the innermost axis starts, and additions do the rest.
  for (index_t position = first, taken; position < end; position += taken) {
    EACH_OPERAND start[operand] = base[operand];
    LOCATE(start, loop, 0, split.folded_axes, position);
    index_t run = min(end - position, loop.size[0] - position % loop.size[0]);
    for (taken = 0; taken < run; taken += step) {
      EACH_OPERAND at[operand] = start[operand] + taken * loop.operands[operand].stride[0];
      state = fold(state, EVALUATE(READ_AT), position + taken == first);
    }
  }
  out[base[0] + (long)part * split.results] = state.total;
}
