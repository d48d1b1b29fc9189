// Stable sorting of unsigned keys, one line to a thread.
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/cpu.h"
#include "base/integers.h"

enum { INSERTION_LIMIT = 48, DIGIT_BITS = 8, DIGIT_VALUES = 1 << DIGIT_BITS };

typedef struct {
  uint64_t key;
  int64_t position;
} sort_item;

typedef struct {
  const uint64_t *keys;
  int64_t *positions;
  int64_t length, kept;
  atomic_bool out_of_memory;
} sort_job;

// Inserts into a sorted list of `count` items that has room for one more.
static inline void insert(sort_item *items, int64_t count, sort_item item) {
  for (; count > 0 && items[count - 1].key > item.key; count--) items[count] = items[count - 1];
  items[count] = item;
}

// Most keys of a long line lose to the worst one kept so far, at the cost of one comparison.
static void select_smallest(sort_item *best, int64_t kept, const uint64_t *keys, int64_t length) {
  for (int64_t at = 0; at < kept; at++) insert(best, at, (sort_item){keys[at], at});
  for (int64_t at = kept; at < length; at++)
    if (keys[at] < best[kept - 1].key) insert(best, kept - 1, (sort_item){keys[at], at});
}

// Splits by the highest digit in which the keys differ, then sorts each bucket the same way. The
// buckets soon fit the cache. Every level settles a digit, so there are at most eight.
// NOLINTNEXTLINE(misc-no-recursion)
static void radix_sort(sort_item *items, sort_item *spare, int64_t count) {
  if (count <= INSERTION_LIMIT) {
    for (int64_t at = 1; at < count; at++) insert(items, at, items[at]);
    return;
  }
  uint64_t differing = 0;
  for (int64_t at = 1; at < count; at++) differing |= items[at].key ^ items[0].key;
  if (differing == 0) return;
  int64_t shift = larger(64 - __builtin_clzll(differing) - DIGIT_BITS, 0);

  int64_t next[DIGIT_VALUES + 1] = {0};
  for (int64_t at = 0; at < count; at++) next[(items[at].key >> shift) % DIGIT_VALUES + 1]++;
  for (int digit = 1; digit < DIGIT_VALUES; digit++) next[digit] += next[digit - 1];
  for (int64_t at = 0; at < count; at++)
    spare[next[(items[at].key >> shift) % DIGIT_VALUES]++] = items[at];
  memcpy(items, spare, (size_t)count * sizeof *items);
  for (int64_t digit = 0, start = 0; digit < DIGIT_VALUES; start = next[digit++])
    if (next[digit] - start > 1) radix_sort(items + start, spare, next[digit] - start);
}

static void sort_lines(void *context, int64_t first, int64_t end) {
  sort_job *job = context;
  bool selects = job->kept <= INSERTION_LIMIT;
  sort_item *items = calloc((size_t)(selects ? job->kept : 2 * job->length), sizeof *items);
  if (!items) {
    job->out_of_memory = true;
    return;
  }
  for (int64_t line = first; line < end; line++) {
    const uint64_t *keys = job->keys + line * job->length;
    if (selects) {
      select_smallest(items, job->kept, keys, job->length);
    } else {
      for (int64_t at = 0; at < job->length; at++) items[at] = (sort_item){keys[at], at};
      radix_sort(items, items + job->length, job->length);
    }
    for (int64_t at = 0; at < job->kept; at++)
      job->positions[line * job->kept + at] = items[at].position;
  }
  free(items);
}

tensa_status cpu_argsort(const tensa_tensor *keys, const tensa_tensor *positions) {
  sort_job job = {.keys = tensa_host_data(keys),
                  .positions = tensa_host_data(positions),
                  .length = keys->shape.size[1],
                  .kept = positions->shape.size[1]};
  parallel_ranges(keys->shape.size[0], job.length * 16 + job.kept * 256, sort_lines, &job);
  return job.out_of_memory ? TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory to sort") : TENSA_OK;
}
