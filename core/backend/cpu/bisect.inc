// Binary search among values of the type T, in which no branch depends on a comparison.

// For a value that is not NaN. A NaN among the sorted ones comes last, and precedes nothing.
static inline int64_t F(precedes)(T sorted, T value, bool right) {
  return right ? sorted <= value : sorted < value;
}

static inline void F(search_together)(const search_job *job, int64_t first, int64_t count,
                                      bool right) {
  const T *sorted = job->sorted, *values = (const T *)job->values + first;
  int64_t low[SEARCHES] = {0};
  for (int64_t left = job->length; left > 1; left -= left / 2)
    for (int64_t i = 0, half = left / 2; i < count; i++)
      low[i] += half & -F(precedes)(sorted[low[i] + half], values[i], right);
  for (int64_t i = 0; i < count; i++)
    job->positions[first + i] =
        job->origin + low[i] + F(precedes)(sorted[low[i]], values[i], right);
}

static int64_t F(place_of_nan)(const search_job *job) {
  const T *sorted = job->sorted;
  int64_t low = job->right ? job->length : 0, high = job->length;
  while (low < high) {
    int64_t middle = low + (high - low) / 2;
    if (sorted[middle] == sorted[middle])
      low = middle + 1;
    else
      high = middle;
  }
  return job->origin + low;
}

static void F(search)(void *context, int64_t first, int64_t end) {
  const search_job *job = context;
  const T *values = job->values;
  for (int64_t at = first; at < end; at += SEARCHES) {
    int64_t count = smaller(SEARCHES, end - at);
    if (job->right) // as a constant, this leaves the loop
      F(search_together)(job, at, count, true);
    else
      F(search_together)(job, at, count, false);
    for (int64_t i = at; i < at + count; i++)
      if (values[i] != values[i]) job->positions[i] = F(place_of_nan)(job);
  }
}

#undef T
#undef DTYPE
