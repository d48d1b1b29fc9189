#include "backend/cpu/reader.h"

#include <string.h>

#include "backend/cpu/cpu.h"
#include "base/integers.h"
#include "tensor/layout.h"

// Fewer elements than this do not repay working out a shuffle.
enum { SHUFFLE_MINIMUM = 1024 };
enum { SHORT_LINE_BYTES = 8 << 10 };

grid operand_grid(const tiling *tiles, int operand) {
  int64_t size = tensa_dtypes[tiles->loop->operands[operand].dtype].size;
  return (grid){size, row_stride(tiles, operand) * size, column_stride(tiles, operand) * size};
}

// Covers the bytes of `rows` by `columns` elements with windows, from the lowest address up.
static bool find_windows(shuffle_pattern *pattern, const grid *layout, int64_t rows,
                         int64_t columns) {
  int64_t source[VECTOR_BYTES], bytes = 0;
  for (int64_t row = 0; row < rows; row++)
    for (int64_t column = 0; column < columns; column++)
      for (int64_t byte = 0; byte < layout->size; byte++)
        source[bytes++] = row * layout->row_stride + column * layout->column_stride + byte;

  memset(pattern->picks, NOT_IN_WINDOW, sizeof pattern->picks);
  pattern->packed_bytes = bytes;
  int64_t covered_below = INT64_MIN;
  for (int window = 0;; window++) {
    int64_t start = INT64_MAX;
    for (int64_t i = 0; i < bytes; i++)
      if (source[i] >= covered_below) start = smaller(start, source[i]);
    pattern->window_count = window;
    if (start == INT64_MAX) return true;
    if (window == MAX_WINDOWS) return false;
    pattern->window_start[window] = start;
    covered_below = start + VECTOR_BYTES;
    for (int64_t i = 0; i < bytes; i++)
      if (source[i] >= start && source[i] < covered_below)
        pattern->picks[window][i] = (uint8_t)(source[i] - start);
  }
}

// Finds the largest group of rows that one shuffle can pack, if that beats moving single elements.
static bool plan_groups(block_reader *reader, const grid *layout, int64_t columns) {
  for (int64_t rows = VECTOR_BYTES / (columns * layout->size); rows > 0; rows--) {
    if (!find_windows(&reader->pattern, layout, rows, columns)) continue;
    reader->group_length = rows;
    reader->columns = columns;
    reader->pattern.advance = rows * layout->row_stride;
    return rows * columns > reader->pattern.window_count;
  }
  return false;
}

// One row, seen as a column of single elements.
static grid row_as_column(const grid *layout) {
  return (grid){layout->size, layout->column_stride, 0};
}

void reader_start(block_reader *reader, const tiling *tiles, int operand) {
  const strided_loop *loop = tiles->loop;
  const loop_operand *source = &loop->operands[operand];
  grid layout = reader->layout = operand_grid(tiles, operand);
  reader->method = READ_PLAIN;
  if (!cpu_kernels.shuffle || !source->storage ||
      tensa_element_count(&loop->shape) < SHUFFLE_MINIMUM ||
      is_packed(&layout, tiles->rows, tiles->columns))
    return;
  grid column = row_as_column(&layout);
  bool is_strided = layout.column_stride != layout.size && layout.column_stride != 0;
  bool is_square =
      magnitude(layout.row_stride) == layout.size && tiles->rows * layout.size >= VECTOR_BYTES;
  if (plan_groups(reader, &layout, tiles->columns))
    reader->method = READ_SHUFFLING_ROWS;
  else if (is_strided && !is_square && plan_groups(reader, &column, 1))
    reader->method = READ_SHUFFLING_COLUMNS;
  int outer = (reader->method == READ_SHUFFLING_ROWS ? tiles->row_axis : tiles->column_axis) - 1;
  reader->lookahead = outer < 0 ? 0 : source->strides[outer] * layout.size;
  reader->end = operand_address(
      source, layout_span(&loop->shape, source->strides, source->offset).highest + 1);
}

// Shuffles the groups whose windows and whose 16-byte store stay in bounds, and copies the rest.
static void pack_groups(const block_reader *reader, const grid *layout, char *out, const char *in,
                        int64_t rows) {
  const shuffle_pattern *pattern = &reader->pattern;
  int64_t row_bytes = reader->columns * layout->size, spare = rows * row_bytes - VECTOR_BYTES;
  int64_t first = 0, end = spare < 0 ? 0 : spare / pattern->packed_bytes + 1;
  int64_t room = reader->end - in - pattern->window_start[pattern->window_count - 1] - VECTOR_BYTES;
  while (first < end && first * pattern->advance > room) first++;
  while (end > first && (end - 1) * pattern->advance > room) end--;

  // Hardware loses track of short lines that are each read backwards, but follow each other
  // forwards.
  if (pattern->advance < 0 && reader->lookahead > 0 && reader->lookahead <= SHORT_LINE_BYTES)
    for (int64_t byte = end * pattern->advance; byte <= 0; byte += CACHE_LINE)
      __builtin_prefetch(in + reader->lookahead + byte);

  if (first > 0) cpu_kernels.gather(out, in, layout, first * reader->group_length, reader->columns);
  if (end > first)
    cpu_kernels.shuffle(out + first * pattern->packed_bytes, in + first * pattern->advance, pattern,
                        end - first);
  int64_t done = end * reader->group_length;
  if (done < rows)
    cpu_kernels.gather(out + done * row_bytes, in + done * layout->row_stride, layout, rows - done,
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
      pack_groups(reader, &column, out + row * columns * layout->size,
                  in + row * layout->row_stride, columns);
  } else {
    cpu_kernels.gather(out, in, layout, rows, columns);
  }
}
