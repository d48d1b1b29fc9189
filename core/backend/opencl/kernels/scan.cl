// One work-item to a line. Adding in the CPU's order gives the CPU's bits.
kernel void scan(long lines, long length, long inner, global T *values) {
  long line = ITEM;
  if (line >= lines) return;
  values += line / inner * length * inner + line % inner;
  F(running) sum = {values[0], 0};
  for (long at = 1; at < length; at++) {
    sum = F(accumulate)(sum, values[at * inner], at);
    values[at * inner] = F(total)(sum);
  }
}

// An element has 1 or 2 `parts`.
kernel void scan_products(long lines, long length, long inner, long parts, global T *values) {
  long line = ITEM;
  if (line >= lines) return;
  values += (line / inner * length * inner + line % inner) * parts;
  for (long at = 1; at < length; at++) {
    global T *before = values;
    values += inner * parts;
    if (parts == 1) {
      values[0] = F(multiply)(values[0], before[0]);
    } else {
      T re = F(subtract)(F(multiply)(before[0], values[0]), F(multiply)(before[1], values[1]));
      values[1] = F(add)(F(multiply)(before[0], values[1]), F(multiply)(before[1], values[0]));
      values[0] = re;
    }
  }
}

// The bins are sorted, and the first item of each adds up all its weights.
kernel void add_at(long count, global const long *bins, global const T *weights, global T *totals) {
  long item = ITEM;
  if (item >= count || (item > 0 && bins[item - 1] == bins[item])) return;
  T sum = totals[bins[item]];
  for (long at = item; at < count && bins[at] == bins[item]; at++) sum = F(add)(sum, weights[at]);
  totals[bins[item]] = sum;
}

// Integers add alike in any order, so long lines of them are cut into chunks, with an item to each.
// `totals` is laid out like `values`, with one element for each chunk.
typedef struct {
  long count, length, inner, chunks, chunk_length;
} chunked_lines;

static inline long chunk_of(chunked_lines lines, long item) {
  return item / lines.inner % lines.chunks;
}

static inline long chunk_start(chunked_lines lines, long item) {
  long outer = item / lines.inner / lines.chunks;
  return (outer * lines.length + chunk_of(lines, item) * lines.chunk_length) * lines.inner +
         item % lines.inner;
}

static inline long chunk_size(chunked_lines lines, long item) {
  return min(lines.chunk_length, lines.length - chunk_of(lines, item) * lines.chunk_length);
}

kernel void sum_chunks(chunked_lines lines, global T *values, global T *totals) {
  long item = ITEM;
  if (item >= lines.count) return;
  values += chunk_start(lines, item);
  T sum = 0;
  for (long at = 0, size = chunk_size(lines, item); at < size; at++)
    sum += values[at * lines.inner];
  totals[item] = sum;
}

// By now, `totals` holds its own running sums.
kernel void scan_chunks(chunked_lines lines, global T *values, global T *totals) {
  long item = ITEM;
  if (item >= lines.count) return;
  values += chunk_start(lines, item);
  T sum = chunk_of(lines, item) > 0 ? totals[item - lines.inner] : 0;
  for (long at = 0, size = chunk_size(lines, item); at < size; at++)
    values[at * lines.inner] = sum += values[at * lines.inner];
}
