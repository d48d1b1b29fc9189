// What the kernels for reductions share. Each work-item folds one part of the elements behind one
// result. The loop's first `folded_axes` axes are the folded ones.
typedef struct {
  long results, parts, folded_axes, folded_count;
  long parts_are_adjacent; // whether neighbouring items share a result, or share a part
  long part_step;          // from one part's first element to the next part's
  long element_step, part_length;
} reduction_split;

static inline count_t part_of(reduction_split split, count_t item) {
  return split.parts_are_adjacent ? item % (count_t)split.parts : item / (count_t)split.results;
}

static inline count_t result_of(reduction_split split, count_t item) {
  return split.parts_are_adjacent ? item / (count_t)split.parts : item % (count_t)split.results;
}

static inline void fold(element *total, element *lost, element value, bool is_first) {
#ifdef IS_FLOAT_SUM
  // Kahan's summation. An infinite total has no error to carry.
  value = F(subtract)(value, *lost);
  element sum = is_first ? value : F(add)(*total, value);
  *lost = IS_FINITE(sum) ? F(subtract)(F(subtract)(sum, *total), value) : (element)0;
  *total = sum;
#else
  *total = is_first ? value : F(COMBINE)(*total, value);
#endif
}
