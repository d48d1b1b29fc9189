// An elementwise program over any layout, one element to a work-item.
kernel void map_strided(LAYOUT, long count, global element *out PARAMETERS) {
  if (ITEM >= count) return;
  index_t at[OPERANDS];
  START(at, loop);
  LOCATE(at, loop, 0, loop.ndim, ITEM);
  out[at[0]] = EVALUATE(READ_AT);
}
