#include "backend/cpu/reader.h"

#include <string.h>

#include "backend/cpu/cpu.h"
#include "base/integers.h"
#include "tensor/layout.h"

// For each byte of an element: shorter rows do not repay starting a shuffle for each.
enum { SHUFFLED_ROW_MINIMUM = 64 };

// Covers the bytes at the offsets in `source` with windows, from the lowest address up.
// Returns how many that takes, or 0 if too many. The others pick nothing.
static int find_windows(vector_pattern *pattern, const int64_t *source) {
  memset(pattern->picks, NOT_IN_WINDOW, sizeof pattern->picks);
  memset(pattern->window_start, 0, sizeof pattern->window_start);
  int64_t covered_below = INT64_MIN;
  for (int window = 0;; window++) {
    int64_t start = INT64_MAX;
    for (int i = 0; i < VECTOR_BYTES; i++)
      if (source[i] >= covered_below) start = smaller(start, source[i]);
    if (start == INT64_MAX) return window;
    if (window == MAX_WINDOWS) return 0;
    pattern->window_start[window] = start;
    covered_below = start + VECTOR_BYTES;
    for (int i = 0; i < VECTOR_BYTES; i++)
      if (source[i] >= start && source[i] < covered_below)
        pattern->picks[window][i] = (uint8_t)(source[i] - start);
  }
}

// Works out the shuffles for rows of `columns` elements, if they beat moving single elements.
static bool plan_groups(block_reader *reader, const grid *layout, int64_t columns,
                        const char *end) {
  int64_t row_bytes = columns * layout->size, source[MAX_VECTORS * VECTOR_BYTES], bytes = 0;
  int bits = 0;
  while ((row_bytes << bits) % VECTOR_BYTES != 0) bits++;
  if (row_bytes << bits > (int64_t)MAX_VECTORS * VECTOR_BYTES) return false;
  for (int64_t row = 0; row < 1 << bits; row++)
    for (int64_t column = 0; column < columns; column++)
      for (int64_t byte = 0; byte < layout->size; byte++)
        source[bytes++] = row * layout->row_stride + column * layout->column_stride + byte;

  shuffle_pattern *pattern = &reader->pattern;
  int64_t reach = VECTOR_BYTES;
  pattern->vector_count = (int)(bytes / VECTOR_BYTES);
  pattern->window_count = 0;
  for (int64_t i = 0; i < pattern->vector_count; i++) {
    vector_pattern *vector = &pattern->vectors[i];
    int windows = find_windows(vector, source + i * VECTOR_BYTES);
    if (windows == 0) return false;
    pattern->window_count = (int)larger(pattern->window_count, windows);
    reach = larger(reach, vector->window_start[windows - 1] + VECTOR_BYTES);
  }
  pattern->advance = layout->row_stride * (1 << bits);
  reader->group_bits = bits;
  reader->columns = columns;
  reader->highest = (uintptr_t)end - (uintptr_t)reach;
  return pattern->window_count * layout->size < VECTOR_BYTES;
}

// One row, seen as a column of single elements.
static grid row_as_column(const grid *layout) {
  return even_grid(layout->size, layout->column_stride, 0);
}

void reader_start(block_reader *reader, const tiling *tiles, int operand) {
  const strided_loop *loop = tiles->loop;
  const loop_operand *source = &loop->operands[operand];
  grid layout = reader->layout = tiles->grids[operand];
  reader->memory = source->storage ? source->storage->memory : NULL;
  reader->method = READ_PLAIN;
  if (!cpu_kernels.shuffle || !source->storage ||
      tensa_element_count(&loop->shape) < SHUFFLE_MINIMUM ||
      is_packed(&layout, tiles->rows, tiles->columns))
    return;
  grid column = row_as_column(&layout);
  bool is_strided = magnitude(layout.column_stride) > layout.size;
  bool is_even = !layout.row_offsets;
  bool is_square = is_even && magnitude(layout.row_stride) == layout.size &&
                   tiles->rows * layout.size >= VECTOR_BYTES;
  const char *end = operand_address(
      source, layout_span(&loop->shape, source->strides, source->offset).highest + 1);
  if (is_even && plan_groups(reader, &layout, tiles->columns, end) &&
      tiles->rows >> reader->group_bits > 0)
    reader->method = READ_SHUFFLING_ROWS;
  else if (is_strided && !is_square && tiles->columns >= SHUFFLED_ROW_MINIMUM * layout.size &&
           plan_groups(reader, &column, 1, end))
    reader->method = READ_SHUFFLING_COLUMNS;
  int outer = (reader->method == READ_SHUFFLING_ROWS ? tiles->row_axis : tiles->column_axis) - 1;
  reader->lookahead = outer < 0 ? 0 : source->strides[outer] * layout.size;
}

// Hardware loses track of short lines that are each read backwards, but follow each other forwards.
static void prefetch_next_line(const block_reader *reader, const char *in, int64_t bytes) {
  bool is_short = -bytes <= SHORT_LINE_BYTES && reader->lookahead <= SHORT_LINE_BYTES;
  if (reader->lookahead <= 0 || !is_short) return;
  for (int64_t byte = bytes; byte <= 0; byte += CACHE_LINE)
    __builtin_prefetch(in + reader->lookahead + byte);
}

static bool is_inside(const block_reader *reader, const char *group) {
  return (uintptr_t)group <= reader->highest;
}

// Shuffles the groups whose windows stay in bounds, and copies the rest.
static void pack_groups(const block_reader *reader, const grid *layout, char *out, const char *in,
                        int64_t rows) {
  const shuffle_pattern *pattern = &reader->pattern;
  const int bits = reader->group_bits;
  const int64_t advance = pattern->advance, row_bytes = reader->columns * layout->size;
  int64_t first = 0, end = rows >> bits;
  while (first < end && !is_inside(reader, in + first * advance)) first++;
  while (end > first && !is_inside(reader, in + (end - 1) * advance)) end--;
  if (advance < 0) prefetch_next_line(reader, in, end * advance);

  if (first > 0) gather(out, in, *layout, first << bits, reader->columns);
  if (end > first)
    cpu_kernels.shuffle(out + (first << bits) * row_bytes, in + first * advance, pattern,
                        end - first);
  int64_t done = end << bits, last = rows - (1 << bits);
  if (done == rows) return;
  // The rows that are left over make a group with some that are done already.
  if (last >= 0 && last < done && is_inside(reader, in + last * layout->row_stride))
    cpu_kernels.shuffle(out + last * row_bytes, in + last * layout->row_stride, pattern, 1);
  else
    gather(out + done * row_bytes, in + done * layout->row_stride, *layout, rows - done,
           reader->columns);
}

void reader_pack(const block_reader *reader, char *out, const char *in, int64_t rows,
                 int64_t columns) {
  const grid *layout = &reader->layout;
  if (reader->method == READ_SHUFFLING_ROWS && columns == reader->columns) {
    pack_groups(reader, layout, out, in, rows);
  } else if (reader->method == READ_SHUFFLING_COLUMNS) {
    grid column = row_as_column(layout);
    for (int64_t row = 0; row < rows; row++)
      pack_groups(reader, &column, out + row * columns * layout->size, in + row_offset(layout, row),
                  columns);
  } else {
    gather(out, in, *layout, rows, columns);
  }
}
