#include "backend/cpu/fold.h"

#include <string.h>

#include "base/integers.h"

folder folder_for(tensa_op op, tensa_dtype dtype) {
  tensa_dtype computed = tensa_dtypes[dtype].computed;
  return (folder){cpu_kernels.apply[op][computed], cpu_kernels.fold_eight[op][computed],
                  cpu_kernels.fold_line[op][computed], tensa_dtypes[dtype].size};
}

static void combine(const folder *fold, void *out, const void *a, const void *b, int64_t count) {
  fold->of_two(out, (const void *[]){a, b}, count);
}

// Like NumPy's pairwise sum, this adds no more than sixteen or so numbers one after another.
static bool suits_line_kernel(const folder *fold, int64_t count) {
  int64_t steps = count * fold->size / FOLDED_LINE_BYTES;
  return fold->of_line && steps >= 1 && steps <= 16;
}

const char *fold_rows(const folder *fold, char *scratch, const char *values, int64_t rows,
                      int64_t width) {
  const int64_t row_bytes = width * fold->size;
  for (; rows >= FOLD_INPUTS; values = scratch) {
    if (width == 1 && suits_line_kernel(fold, rows)) {
      fold->of_line(scratch, (const void *[]){values}, rows);
      return scratch;
    }
    int64_t share = rows / FOLD_INPUTS;
    const void *in[FOLD_INPUTS];
    for (int64_t i = 0; i < FOLD_INPUTS; i++) in[i] = values + i * share * row_bytes;
    fold->of_eight(scratch, in, share * width);
    for (int64_t done = share * FOLD_INPUTS; done < rows; done += share)
      combine(fold, scratch, scratch, values + done * row_bytes,
              smaller(share, rows - done) * width);
    rows = share;
  }
  for (; rows > 1; values = scratch) {
    int64_t pairs = rows / 2;
    rows -= pairs;
    combine(fold, scratch, values, values + rows * row_bytes, pairs * width);
    if (rows > pairs && values != scratch)
      memcpy(scratch + pairs * row_bytes, values + pairs * row_bytes, (size_t)row_bytes);
  }
  return values;
}

void tree_add(const folder *fold, fold_tree *tree, const char *row) {
  int top = __builtin_ctzll(~(uint64_t)tree->count++);
  char *sum = tree->levels[top];
  if (top == 0 && row != sum) memcpy(sum, row, (size_t)(tree->width * fold->size));
  for (int level = 0; level < top; level++)
    combine(fold, sum, tree->levels[level], level ? sum : row, tree->width);
}

char *tree_total(const folder *fold, fold_tree *tree) {
  int lowest = __builtin_ctzll((uint64_t)tree->count);
  char *total = tree->levels[lowest];
  for (int level = lowest + 1; tree->count >> level; level++)
    if (has_bit((uint64_t)tree->count, level))
      combine(fold, total, tree->levels[level], total, tree->width);
  return total;
}
