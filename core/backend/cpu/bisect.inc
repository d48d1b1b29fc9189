// Binary search among values of the type T, in which no branch depends on a comparison.

// For a value that is not NaN. A NaN among the sorted ones comes last, and precedes nothing.
static inline int64_t F(precedes)(T sorted, T value, bool right) {
  return right ? sorted <= value : sorted < value;
}

SPECIALISED void F(search_together)(const search_job *job, int64_t first, int count, bool right) {
  const T *sorted = job->sorted, *values = (const T *)job->values + first;
  int64_t low[SEARCHES] = {0};
  for (int64_t left = job->length; left > 1; left -= left / 2) {
    UNROLLED for (int i = 0; i < count; i++) {
      int64_t middle = low[i] + left / 2;
      low[i] =
          __builtin_expect_with_probability(F(precedes)(sorted[middle], values[i], right), 1, 0.5)
              ? middle
              : low[i];
    }
  }
  UNROLLED for (int i = 0; i < count; i++) job->positions[first + i] =
      job->origin + low[i] + F(precedes)(sorted[low[i]], values[i], right);
}

static int64_t F(place_of_nan)(const search_job *job) {
  const T *sorted = job->sorted;
  int64_t low = job->right ? job->length : 0, high = job->length;
  while (low < high) {
    int64_t middle = low + (high - low) / 2;
    if (!isnan((double)sorted[middle]))
      low = middle + 1;
    else
      high = middle;
  }
  return job->origin + low;
}

static void F(search)(void *context, int64_t first, int64_t end) {
  const search_job *job = context;
  const T *values = job->values;
  int64_t at = first;
  // As constants, the count and the side keep the searches in registers.
  for (; job->right && at + SEARCHES <= end; at += SEARCHES)
    F(search_together)(job, at, SEARCHES, true);
  for (; at + SEARCHES <= end; at += SEARCHES) F(search_together)(job, at, SEARCHES, false);
  for (; at < end; at++) F(search_together)(job, at, 1, job->right);
  for (at = first; at < end; at++)
    if (isnan((double)values[at])) job->positions[at] = F(place_of_nan)(job);
}

#undef T
#undef DTYPE
