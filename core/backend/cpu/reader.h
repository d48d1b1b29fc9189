// Packs one operand's part of a block into contiguous rows, in the fastest way its strides allow.
#ifndef TENSA_BACKEND_CPU_READER_H
#define TENSA_BACKEND_CPU_READER_H

#include "backend/cpu/kernels/kernels.h"
#include "backend/cpu/tiling.h"

// Fewer elements than these do not repay working out a shuffle.
enum { SHUFFLE_MINIMUM = 2048 };

// Reversed lines up to this long are prefetched.
enum { SHORT_LINE_BYTES = 8 << 10 };

typedef struct {
  grid layout;
  char *memory;
  enum {
    READ_PLAIN,
    READ_SHUFFLING_ROWS,    // a group is a few whole rows, such as pixels
    READ_SHUFFLING_COLUMNS, // a group is a few elements of one row
  } method;
  int group_bits;    // a group has 1 << group_bits rows or columns
  int64_t columns;   // of the rows in a group
  uintptr_t highest; // the highest address of a group whose windows stay inside the operand
  int64_t lookahead; // in bytes, to the same place in the next line of the loop
  shuffle_pattern pattern;
} block_reader;

static inline bool is_packed(const grid *layout, int64_t rows, int64_t columns) {
  return layout->column_stride == layout->size && !layout->row_offsets &&
         (rows == 1 || layout->row_stride == columns * layout->size);
}

void reader_start(block_reader *reader, const tiling *tiles, int operand);
void reader_pack(const block_reader *reader, char *out, const char *in, int64_t rows,
                 int64_t columns);

#endif
