// Finding the first extreme among elements of the type T. Vector code finds the chunk that holds
// it, and only that chunk is searched one element at a time.

static inline T F(extreme_of)(const T *values, int64_t count, bool largest, bool *has_nan) {
  T best = values[0];
  T nans = 0; // as wide as the elements, so that it vectorises with them
  if (largest) {
#pragma omp simd reduction(max : best) reduction(+ : nans)
    for (int64_t i = 0; i < count; i++) {
      best = values[i] > best ? values[i] : best;
      nans += F(is_nan)(values[i]);
    }
  } else {
#pragma omp simd reduction(min : best) reduction(+ : nans)
    for (int64_t i = 0; i < count; i++) {
      best = values[i] < best ? values[i] : best;
      nans += F(is_nan)(values[i]);
    }
  }
  *has_nan = nans != 0;
  return best;
}

static inline int64_t F(find_extreme)(const T *values, int64_t count, bool largest) {
  T best = values[0];
  int64_t at = 0, chunk = SEARCH_CHUNK_BYTES / sizeof(T);
  for (int64_t first = 0; first < count; first += chunk) {
    bool has_nan = false;
    T found = F(extreme_of)(values + first, smaller(chunk, count - first), largest, &has_nan);
    if (has_nan) {
      while (!F(is_nan)(values[first])) first++;
      return first;
    }
    if (largest ? found <= best : found >= best) continue;
    best = found;
    at = first;
  }
  while (values[at] != best) at++;
  return at;
}

static int64_t F(find_largest)(const void *values, int64_t count) {
  return F(find_extreme)(values, count, true);
}
static int64_t F(find_smallest)(const void *values, int64_t count) {
  return F(find_extreme)(values, count, false);
}
