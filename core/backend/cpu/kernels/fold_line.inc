// Folds one line of the type T in four vectors, and those pairwise.

SPECIALISED void F(fold_into)(T *totals, const T *values, int64_t count, T (*combine)(T, T)) {
  EACH_ELEMENT totals[i] = combine(totals[i], values[i]);
}

SPECIALISED T F(fold_line)(const T *values, int64_t count, T (*combine)(T, T)) {
  enum { STEP = FOLDED_LINE_BYTES / sizeof(T), WIDTH = STEP / 4 };
  T totals[STEP];
  int64_t at = STEP;
  memcpy(totals, values, sizeof totals);
  for (; at + STEP <= count; at += STEP) F(fold_into)(totals, values + at, STEP, combine);
  F(fold_into)(totals, totals + STEP / 2, STEP / 2, combine);
  F(fold_into)(totals, totals + WIDTH, WIDTH, combine);
  for (; at + WIDTH <= count; at += WIDTH) F(fold_into)(totals, values + at, WIDTH, combine);
  UNROLLED for (int pass = __builtin_ctz(WIDTH) - 1; pass >= 0; pass--) {
    F(fold_into)(totals, totals + (1 << pass), 1 << pass, combine);
  }
  if (at == count) return totals[0];
  T rest = values[at++];
  while (at < count) rest = combine(rest, values[at++]);
  return combine(totals[0], rest);
}
