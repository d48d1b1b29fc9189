// Pairwise folding with the elementwise kernels. The order depends on the counts alone.
#ifndef TENSA_BACKEND_CPU_FOLD_H
#define TENSA_BACKEND_CPU_FOLD_H

#include <stdalign.h>

#include "backend/cpu/kernels/kernels.h"

typedef struct {
  elementwise_kernel *of_two, *of_eight, *of_line;
  int64_t size; // of an element
} folder;

// The operation is one that plan_reduce takes.
folder folder_for(tensa_op op, tensa_dtype dtype);

// Folds packed rows of `width` elements into one. `scratch` may be `values`, or else needs room
// for half of the rows, rounded up, if they are fewer than eight, and for an eighth otherwise.
const char *fold_rows(const folder *fold, char *scratch, const char *values, int64_t rows,
                      int64_t width);

enum { TREE_ROW_BYTES = 8 << 10 };
typedef char tree_level[TREE_ROW_BYTES];

// Folds rows as they come. Level N holds the fold of 2^N rows whenever bit N of `count` is set.
typedef struct {
  tree_level *levels;
  int64_t width, count;
} fold_tree;

// Where the next row would have to be copied to, or NULL if it can be anywhere.
static inline char *tree_place(const fold_tree *tree) {
  return tree->count % 2 == 0 ? tree->levels[0] : NULL;
}

void tree_add(const folder *fold, fold_tree *tree, const char *row);
char *tree_total(const folder *fold, fold_tree *tree);

#endif
