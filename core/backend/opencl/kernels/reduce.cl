// A reduction over any layout.
kernel void reduce(LAYOUT, reduction_split split, global element *out PARAMETERS) {
  if (ITEM >= split.results * split.parts) return;
  count_t part = part_of(split, ITEM);
  index_t base[OPERANDS], at[OPERANDS];
  START(base, loop);
  LOCATE(base, loop, split.folded_axes, loop.ndim, result_of(split, ITEM));

  long first = part * split.part_step;
  long end = min(first + split.part_length * split.element_step, split.folded_count);
  element total = 0, lost = 0;
  for (long position = first; position < end; position += split.element_step) {
    EACH_OPERAND at[operand] = base[operand];
    LOCATE(at, loop, 0, split.folded_axes, position);
    fold(&total, &lost, EVALUATE(READ_AT), position == first);
  }
  out[base[0] + (long)part * split.results] = total;
}
