// The kernel that moves elements without looking at them. Rows are often short, so the way to move
// one is chosen once for a grid, and a row's last piece overlaps its neighbour to spare a tail.
#include <string.h>

#include "backend/cpu/kernels/transpose.h"
#include "formulas/suffix.h"

enum { WIDE_BYTES = 2 * VECTOR_BYTES };

// A loop over fewer elements costs more to start than to run.
enum { FEW = 8 };

typedef char wide_vector __attribute__((vector_size(WIDE_BYTES), aligned(1), may_alias));

typedef struct {
  char *out;
  const char *in;
  grid to, from;
  int64_t rows, columns;
} grid_move;

// `unit` is a constant: the bytes in an element, or in a piece of a contiguous row.
typedef void row_mover(char *restrict out, const char *restrict in, const grid_move *job,
                       int64_t unit);

SPECIALISED void each_row(row_mover *move_row, grid_move job, int64_t unit) {
  for (int64_t row = 0; row < job.rows; row++)
    move_row(job.out + row_offset(&job.to, row), job.in + row_offset(&job.from, row), &job, unit);
}

// ---- Contiguous rows

// Compilers split a memcpy of this size into the narrower vectors.
SPECIALISED void copy_piece(char *restrict out, const char *restrict in, int64_t bytes) {
  if (bytes < WIDE_BYTES) memcpy(out, in, (size_t)bytes);
  for (int64_t i = 0; i < bytes / WIDE_BYTES; i++)
    ((wide_vector *)out)[i] = ((const wide_vector *)in)[i];
}

// For a row of one to two pieces.
SPECIALISED void copy_both_ends(char *restrict out, const char *restrict in, const grid_move *job,
                                int64_t piece) {
  int64_t last = job->columns * job->to.size - piece;
  copy_piece(out, in, piece);
  copy_piece(out + last, in + last, piece);
}

// memcpy takes `rep movsb` for a few kilobytes, which some machines run at a quarter of this speed.
SPECIALISED void copy_long_row(char *restrict out, const char *restrict in, const grid_move *job,
                               int64_t piece) {
  int64_t last = job->columns * job->to.size - piece;
  copy_piece(out, in, piece);
  for (int64_t at = piece - (int64_t)((uintptr_t)out % WIDE_BYTES); at < last; at += piece)
    copy_piece(out + at, in + at, piece);
  copy_piece(out + last, in + last, piece);
}

static void copy_rows(const grid_move *job) {
  switch (bit_length((uint64_t)(job->columns * job->to.size)) - 1) {
    case 0: each_row(copy_both_ends, *job, 1); break;
    case 1: each_row(copy_both_ends, *job, 2); break;
    case 2: each_row(copy_both_ends, *job, 4); break;
    case 3: each_row(copy_both_ends, *job, 8); break;
    case 4: each_row(copy_both_ends, *job, 16); break;
    case 5: each_row(copy_both_ends, *job, 32); break;
    case 6: each_row(copy_both_ends, *job, 64); break;
    default: each_row(copy_long_row, *job, CACHE_LINE);
  }
}

// ---- Other rows

SPECIALISED void copy_run(char *restrict out, int64_t out_stride, const char *restrict in,
                          int64_t in_stride, int64_t count, int64_t size) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; i++)
    memcpy(out + i * out_stride, in + i * in_stride, (size_t)size);
}

SPECIALISED void copy_strided(char *restrict out, const char *restrict in, const grid_move *job,
                              int64_t size) {
  copy_run(out, job->to.column_stride, in, job->from.column_stride, job->columns, size);
}

SPECIALISED void copy_element(char *restrict out, const char *restrict in, const grid_move *job,
                              int64_t size) {
  (void)job;
  memcpy(out, in, (size_t)size);
}

SPECIALISED void copy_by_columns(grid_move job, int64_t size) {
  for (int64_t column = 0; column < job.columns; column++) {
    if (job.to.row_offsets || job.from.row_offsets)
      each_row(copy_element, job, size);
    else
      copy_run(job.out, job.to.row_stride, job.in, job.from.row_stride, job.rows, size);
    job.out += job.to.column_stride;
    job.in += job.from.column_stride;
  }
}

// For a row of at least a vector.
SPECIALISED void repeat(char *restrict out, const char *restrict in, const grid_move *job,
                        int64_t size) {
  int64_t bytes = job->columns * size, at = 0;
  char pattern[WIDE_BYTES];
  for (int64_t i = 0; i < WIDE_BYTES; i += size) memcpy(pattern + i, in, (size_t)size);
#pragma GCC unroll 2
  for (; at + WIDE_BYTES <= bytes; at += WIDE_BYTES) copy_piece(out + at, pattern, WIDE_BYTES);
  memcpy(out + smaller(at, bytes - VECTOR_BYTES), pattern, VECTOR_BYTES);
  memcpy(out + bytes - VECTOR_BYTES, pattern, VECTOR_BYTES);
}

// Constant strides let the compiler make this one shuffle.
SPECIALISED void reverse_vector(char *restrict out, const char *restrict in, int64_t size) {
  for (int64_t at = 0; at < VECTOR_BYTES; at += size) memcpy(out + at, in - at, (size_t)size);
}

// For a row of at least a vector.
SPECIALISED void reverse(char *restrict out, const char *restrict in, const grid_move *job,
                         int64_t size) {
  int64_t last = job->columns * size - VECTOR_BYTES;
#pragma GCC unroll 2
  for (int64_t at = 0; at < last; at += VECTOR_BYTES) reverse_vector(out + at, in - at, size);
  reverse_vector(out + last, in - last, size);
}

static bool is_transposition(const grid_move *job) {
  const grid *to = &job->to, *from = &job->from;
  return magnitude(from->row_stride) == to->size && magnitude(from->column_stride) > to->size &&
         !to->row_offsets && !from->row_offsets &&
         job->rows >= larger(VECTOR_BYTES / to->size, FEW);
}

SPECIALISED void transpose_upwards(grid_move job, int64_t size) {
  if (job.from.row_stride < 0) {
    job.out += (job.rows - 1) * job.to.row_stride;
    job.in -= (job.rows - 1) * size;
    job.to.row_stride = -job.to.row_stride;
  }
  transpose(job.out, job.to.row_stride, job.in, job.from.column_stride, job.rows, job.columns,
            size);
}

SPECIALISED void move_sized(const grid_move *job, int64_t size) {
  bool writes_vectors = job->to.column_stride == size && job->columns * size >= VECTOR_BYTES;
  if (writes_vectors && job->from.column_stride == 0)
    each_row(repeat, *job, size);
  else if (writes_vectors && job->from.column_stride == -size)
    each_row(reverse, *job, size);
  else if (writes_vectors && is_transposition(job))
    transpose_upwards(*job, size);
  else if (job->columns < FEW && job->rows > job->columns)
    copy_by_columns(*job, size);
  else
    each_row(copy_strided, *job, size);
}

static void move(char *out, const grid *to, const char *in, const grid *from, int64_t rows,
                 int64_t columns) {
  grid_move job = {out, in, *to, *from, rows, columns};
  if (to->column_stride == to->size && from->column_stride == to->size) {
    copy_rows(&job);
    return;
  }
  switch (to->size) {
    case 1: move_sized(&job, 1); break;
    case 2: move_sized(&job, 2); break;
    case 4: move_sized(&job, 4); break;
    case 8: move_sized(&job, 8); break;
    default: move_sized(&job, 16);
  }
}

void SUFFIXED(install_movement, INSTRUCTION_SET)(kernel_table *table) { table->move = move; }
