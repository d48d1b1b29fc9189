// Finding extremes among elements of the type T: first their values, then where those are.
// MASK is an integer type as wide as T, so that the two vectorise together.

enum { F(SEARCH_WIDTH) = 32 / sizeof(T) };

SPECIALISED T F(better)(T a, T b, bool largest) { return (largest ? b > a : b < a) ? b : a; }

SPECIALISED byte_mask F(matches)(const T *values, T wanted) {
  typedef T vector __attribute__((vector_size(MASKED_BYTES), aligned(1), may_alias));
  return (byte_mask)(*(const vector *)values == wanted);
}

// Four vectors at a time, and then one. The last overlaps the one before.
static int64_t F(find)(const void *line, int64_t count, const void *target) {
  const int64_t width = MASKED_BYTES / sizeof(T);
  const T *values = line, wanted = *(const T *)target;
  int64_t at = 0;
  if (count < width || F(is_nan)(wanted)) {
    while (at + 1 < count && values[at] != wanted && !F(is_nan)(values[at])) at++;
    return at;
  }
  for (; at + 4 * width < count; at += 4 * width) {
    byte_mask any = F(matches)(values + at, wanted);
    for (int64_t i = 1; i < 4; i++) any |= F(matches)(values + at + i * width, wanted);
    if (first_set_byte(any) < MASKED_BYTES) break;
  }
  for (; at + width < count; at += width) {
    int byte = first_set_byte(F(matches)(values + at, wanted));
    if (byte < MASKED_BYTES) return at + byte / (int)sizeof(T);
  }
  int byte = first_set_byte(F(matches)(values + count - width, wanted));
  return smaller(count - width + byte / (int)sizeof(T), count - 1);
}

static T F(first_nan_or)(const T *values, int64_t count, T otherwise) {
  for (int64_t at = 0; at < count; at++)
    if (F(is_nan)(values[at])) return values[at];
  return otherwise;
}

// The last vector of a line overlaps the one before, which does an extreme no harm.
SPECIALISED void F(extremes)(T *out, const void *const *lines, int64_t count, bool largest) {
  enum { WIDTH = F(SEARCH_WIDTH) };
  T best[SEARCH_LINES][WIDTH];
  MASK nans[WIDTH] = {0}, has_nan = 0;
  for (int line = 0; line < SEARCH_LINES; line++)
    memcpy(best[line], lines[line], sizeof best[line]);
  for (int64_t next = 0; next < count; next += WIDTH) {
    int64_t at = smaller(next, count - WIDTH);
#pragma GCC unroll 4
    for (int line = 0; line < SEARCH_LINES; line++) {
      const T *values = (const T *)lines[line] + at;
#pragma omp simd
      for (int i = 0; i < WIDTH; i++) {
        best[line][i] = F(better)(best[line][i], values[i], largest);
        nans[i] |= -(MASK)F(is_nan)(values[i]);
      }
    }
  }
  for (int i = 0; i < WIDTH; i++) has_nan |= nans[i];
  for (int line = 0; line < SEARCH_LINES; line++) {
    T *left = best[line];
#pragma GCC unroll 5
    for (int pass = __builtin_ctz(WIDTH) - 1; pass >= 0; pass--) {
#pragma omp simd
      for (int i = 0; i < 1 << pass; i++)
        left[i] = F(better)(left[i], left[i + (1 << pass)], largest);
    }
    out[line] = has_nan ? F(first_nan_or)(lines[line], count, left[0]) : left[0];
  }
}

SPECIALISED void F(extremes_of_any_length)(T *out, const void *const *lines, int64_t count,
                                           bool largest) {
  if (count >= F(SEARCH_WIDTH)) {
    F(extremes)(out, lines, count, largest);
    return;
  }
  for (int line = 0; line < SEARCH_LINES; line++) {
    const T *values = lines[line];
    T extreme = values[0];
    for (int64_t at = 1; at < count; at++) extreme = F(better)(extreme, values[at], largest);
    out[line] = F(first_nan_or)(values, count, extreme);
  }
}

static void F(largest)(void *out, const void *const *lines, int64_t count) {
  F(extremes_of_any_length)(out, lines, count, true);
}

static void F(smallest)(void *out, const void *const *lines, int64_t count) {
  F(extremes_of_any_length)(out, lines, count, false);
}

// A NaN is kept once it is the best, and otherwise fails the comparison and so becomes that.
SPECIALISED void F(search_down)(int32_t *positions, const char *in, int64_t stride, int64_t rows,
                                int64_t count, bool largest) {
  T best[SEARCH_COLUMNS];
  memcpy(best, in, (size_t)count * sizeof(T));
  memset(positions, 0, (size_t)count * sizeof *positions);
  for (int32_t row = 1; row < rows; row++) {
    const T *values = (const T *)(in + row * stride);
    EACH_ELEMENT {
      bool stays = (largest ? values[i] <= best[i] : values[i] >= best[i]) | F(is_nan)(best[i]);
      int32_t kept = -(int32_t)stays;
      best[i] = stays ? best[i] : values[i];
      positions[i] = (positions[i] & kept) | (row & ~kept);
    }
  }
}

static void F(search_columns)(int32_t *positions, const char *in, int64_t stride, int64_t rows,
                              int64_t count, bool largest) {
  if (largest)
    F(search_down)(positions, in, stride, rows, count, true);
  else
    F(search_down)(positions, in, stride, rows, count, false);
}

static void F(install_search)(kernel_table *table) {
  table->largest[ID] = F(largest);
  table->smallest[ID] = F(smallest);
  table->find[ID] = F(find);
  table->search_columns[ID] = F(search_columns);
}
