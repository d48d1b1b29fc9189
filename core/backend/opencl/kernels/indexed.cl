// Operand 0 is dense, 1 is indexed, and 2 holds the offsets into it.
kernel void copy_indexed(LAYOUT, long count, long gathers, global element *dense,
                         global element *indexed, global const long *offsets) {
  if (ITEM >= count) return;
  index_t at[OPERANDS];
  START(at, loop);
  LOCATE(at, loop, 0, loop.ndim, ITEM);
  long chosen = at[1] + offsets[at[2]];
  if (gathers)
    dense[at[0]] = indexed[chosen];
  else
    indexed[chosen] = dense[at[0]];
}
