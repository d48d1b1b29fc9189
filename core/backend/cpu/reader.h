// Packs one operand's part of a block into contiguous rows, in the fastest way its strides allow.
#ifndef TENSA_BACKEND_CPU_READER_H
#define TENSA_BACKEND_CPU_READER_H

#include "backend/cpu/kernels/kernels.h"
#include "backend/cpu/tiling.h"

typedef struct {
  grid layout;
  enum {
    READ_PLAIN,
    READ_SHUFFLING_ROWS,    // a group is a few whole rows, such as pixels
    READ_SHUFFLING_COLUMNS, // a group is a few elements of one row
  } method;
  int64_t group_length; // in rows or in columns
  int64_t columns;      // of the rows in a group
  const char *end;      // no window may reach past this
  int64_t lookahead;    // in bytes, to the same place in the next line of the loop
  shuffle_pattern pattern;
} block_reader;

grid operand_grid(const tiling *tiles, int operand);

static inline bool is_packed(const grid *layout, int64_t rows, int64_t columns) {
  return layout->column_stride == layout->size &&
         (rows == 1 || layout->row_stride == columns * layout->size);
}

void reader_start(block_reader *reader, const tiling *tiles, int operand);
void reader_pack(const block_reader *reader, char *out, const char *in, int64_t rows,
                 int64_t columns);

#endif
