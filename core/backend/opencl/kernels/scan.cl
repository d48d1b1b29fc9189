// One work-item to a line. Adding in the CPU's order gives the CPU's bits.
kernel void scan(long lines, long length, long inner, global T *values) {
  long line = get_global_id(0);
  if (line >= lines) return;
  values += line / inner * length * inner + line % inner;
  F(running) sum = {values[0], 0};
  for (long at = 1; at < length; at++) {
    sum = F(accumulate)(sum, values[at * inner], at);
    values[at * inner] = F(total)(sum);
  }
}
