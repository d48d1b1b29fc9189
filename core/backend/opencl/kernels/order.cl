// One pass of a merge sort over lines of `length` keys, whose runs of `width` are already sorted.
// Each key finds its own place by searching the neighbouring run, so items never wait for each
// other. The last pass writes only the first `kept` positions of each line.
kernel void merge_runs(long count, long length, long width, long kept, global const ulong *keys,
                       global const long *positions, global ulong *merged_keys,
                       global long *merged_positions) {
  long item = ITEM;
  if (item >= count) return;
  long line = item / length, at = item - line * length;
  long own = at & -width, other = own ^ width;
  ulong key = keys[item];
  keys += line * length;
  long low = min(other, length), high = min(other + width, length), start = low;
  while (low < high) {
    long middle = low + (high - low) / 2;
    // Ties go to the earlier run, which keeps the sort stable.
    if (other < own ? keys[middle] <= key : keys[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  long place = min(own, other) + (at - own) + (low - start);
  merged_keys[line * length + place] = key;
  if (place < kept) merged_positions[line * kept + place] = width == 1 ? at : positions[item];
}

kernel void count_true(long length, long chunk_length, global const uchar *mask,
                       global long *counts) {
  long chunk = ITEM, first = chunk * chunk_length, count = 0;
  if (first >= length) return;
  for (long at = first; at < min(first + chunk_length, length); at++) count += mask[at];
  counts[chunk] = count;
}

// `ends` holds the running sums of those counts.
kernel void list_true(long length, long chunk_length, global const uchar *mask,
                      global const long *ends, global long *positions) {
  long chunk = ITEM, first = chunk * chunk_length;
  if (first >= length) return;
  long next = chunk == 0 ? 0 : ends[chunk - 1];
  for (long at = first; at < min(first + chunk_length, length); at++)
    if (mask[at]) positions[next++] = at;
}

kernel void search(long count, long length, long right, long origin, global const ulong *sorted,
                   global const ulong *keys, global long *positions) {
  long item = ITEM, low = 0, high = length;
  if (item >= count) return;
  while (low < high) {
    long middle = low + (high - low) / 2;
    if (right ? sorted[middle] <= keys[item] : sorted[middle] < keys[item])
      low = middle + 1;
    else
      high = middle;
  }
  positions[item] = origin + low;
}
