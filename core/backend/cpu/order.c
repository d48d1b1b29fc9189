#include "backend/cpu/order.h"

#include <string.h>

#include "base/integers.h"

enum {
  LONGEST_RANKED = 8,
  SHORTEST_COUNTED = 48, // for each byte of the key
  FEWEST_CANDIDATES = 32,
  FEWEST_BUCKETED = 1024,
  BUCKET_WORDS = 48,
  MOST_BUCKET_BITS = 11,
  BYTE_VALUES = 256,
};

// Each key's place is the number of keys that come before it.
SPECIALISED void rank_lines(const line_order *order, int64_t *restrict positions,
                            const int64_t *keys, int64_t lines, int length) {
  for (; lines > 0; lines--, keys += length, positions += order->kept) {
    int64_t ranks[LONGEST_RANKED] = {0}, unwanted = 0;
    UNROLLED for (int at = 0; at < length; at++) {
      UNROLLED for (int later = at + 1; later < length; later++) {
        ranks[at] += keys[later] < keys[at];
        ranks[later] += keys[later] >= keys[at];
      }
      *(ranks[at] < order->kept ? positions + ranks[at] : &unwanted) = at + order->origin;
    }
  }
}

static void order_by_rank(const line_order *order, int64_t *positions, const int64_t *keys,
                          int64_t lines) {
  UNROLLED for (int length = 1; length <= LONGEST_RANKED; length++) {
    if (length == order->length) rank_lines(order, positions, keys, lines, length);
  }
}

// A radix sort of little-endian integers of one or two bytes, from the low byte up.
SPECIALISED void order_by_bytes(const line_order *order, int64_t *restrict positions,
                                const uint8_t *bytes, int64_t *restrict spare, int size) {
  const int64_t length = order->length, origin = order->origin;
  uint32_t next[2][BYTE_VALUES];
  memset(next, 0, (size_t)size * sizeof *next);
  for (int64_t at = 0; at < length; at++)
    for (int byte = 0; byte < size; byte++) next[byte][bytes[at * size + byte]]++;
  uint64_t flipped = (uint64_t)order->format.flipped ^ 1U << (8 * size - 1);
  uint32_t starts[2] = {0};
  for (unsigned digit = 0; digit < BYTE_VALUES; digit++)
    for (int byte = 0; byte < size; byte++) {
      uint32_t *slot = &next[byte][(uint8_t)(digit ^ flipped >> 8 * byte)], count = *slot;
      *slot = starts[byte];
      starts[byte] += count;
    }
  if (size == 1) {
    for (int64_t at = 0; at < length; at++) positions[next[0][bytes[at]]++] = at + origin;
    return;
  }
  for (int64_t at = 0; at < length; at++)
    spare[next[0][bytes[2 * at]]++] = (at + origin) << 8 | bytes[2 * at + 1];
  for (int64_t at = 0; at < length; at++) positions[next[1][(uint8_t)spare[at]]++] = spare[at] >> 8;
}

// Sorts words of `bits` into `out`. One pass by their top bits does the work of many splits.
__attribute__((noinline)) static void sort_in_buckets(int64_t *restrict out, int64_t *words,
                                                      int64_t count, int bits) {
  const int bucket_bits =
      (int)smaller(bit_length((uint64_t)count / BUCKET_WORDS), MOST_BUCKET_BITS);
  const int shift = bits - bucket_bits, buckets = 1 << bucket_bits;
  int64_t next[(1 << MOST_BUCKET_BITS) + 1];
  memset(next, 0, (size_t)(buckets + 1) * sizeof *next);
  for (int64_t i = 0; i < count; i++) next[(words[i] >> shift) + 1]++;
  for (int bucket = 1; bucket < buckets; bucket++) next[bucket] += next[bucket - 1];
  for (int64_t i = 0; i < count; i++) out[next[words[i] >> shift]++] = words[i];
  for (int64_t bucket = 0, start = 0; bucket < buckets; start = next[bucket++])
    if (next[bucket] - start > 1) cpu_kernels.sort_int64(out + start, words, next[bucket] - start);
}

// Sorts positions of `position_bits` by their keys, as words that have the key above the position.
// Keys that span too much for that lose their low bits, and those that then tie are sorted again.
// NOLINTNEXTLINE(misc-no-recursion)
static void order_by_words(int64_t *restrict words, int64_t count, const int64_t *keys,
                           int position_bits, int64_t *spare) {
  int64_t lowest = INT64_MAX, highest = INT64_MIN, mask = (INT64_C(1) << position_bits) - 1;
  for (int64_t i = 0; i < count; i++) {
    spare[i] = keys[words[i]];
    lowest = smaller(lowest, spare[i]);
    highest = larger(highest, spare[i]);
  }
  // Equal keys are already in the order of their positions.
  if (lowest == highest) return;
  int bits = bit_length((uint64_t)highest - (uint64_t)lowest) + position_bits;
  int dropped = bits > 63 ? bits - 63 : 0;
  int64_t *packed = count < FEWEST_BUCKETED ? words : spare;
  for (int64_t i = 0; i < count; i++) {
    uint64_t key = ((uint64_t)spare[i] - (uint64_t)lowest) >> dropped;
    packed[i] = (int64_t)(key << position_bits) | words[i];
  }
  if (packed == words)
    cpu_kernels.sort_int64(words, spare, count);
  else
    sort_in_buckets(words, packed, count, bits - dropped);
  for (int64_t end = 1; dropped > 0 && end < count; end++) {
    if ((words[end] ^ words[end - 1]) > mask) continue;
    int64_t start = end - 1, shared = words[start] & ~mask;
    for (end = start; end < count && (words[end] ^ shared) <= mask; end++) words[end] &= mask;
    order_by_words(words + start, end - start, keys, position_bits, spare);
  }
  for (int64_t i = 0; i < count; i++) words[i] &= mask;
}

static int64_t candidate_room(const line_order *order) {
  return smaller(larger(3 * order->kept, FEWEST_CANDIDATES), order->length);
}

// Whenever the candidates fill their room, the best stay. Most later keys lose to the last of them.
static void order_candidates(const line_order *order, int64_t *positions, const int64_t *keys,
                             int64_t *spare) {
  const int64_t length = order->length, kept = order->kept, origin = order->origin;
  const int64_t room = candidate_room(order);
  const int position_bits = bit_length((uint64_t)length - 1);
  int64_t *candidates = kept == length ? positions : spare + room;
  int64_t limit = INT64_MAX;
  // Keys that keep getting better would all be candidates, but for a limit from the line's end.
  if (length > 8 * room) {
    for (int64_t at = 0; at < room; at++) candidates[at] = length - room + at;
    order_by_words(candidates, room, keys, position_bits, spare);
    limit = smaller(keys[candidates[kept - 1]], INT64_MAX - 1) + 1;
  }
  for (int64_t at = 0; at < room; at++) candidates[at] = at;
  order_by_words(candidates, room, keys, position_bits, spare);
  for (int64_t at = room; at < length;) {
    int64_t count = kept;
    limit = smaller(limit, keys[candidates[kept - 1]]);
    for (; at < length && count < room; at++) {
      candidates[count] = at;
      count += keys[at] < limit;
    }
    order_by_words(candidates, count, keys, position_bits, spare);
  }
  for (int64_t at = 0; at < kept; at++) positions[at] = candidates[at] + origin;
}

static bool counts_bytes(const line_order *order) {
  return order->size <= 2 && !order->format.infinity && order->kept == order->length &&
         order->length >= (int64_t)SHORTEST_COUNTED * order->size && order->length <= UINT32_MAX;
}

static void order_line(const line_order *order, int64_t *positions, const char *values,
                       int64_t *scratch) {
  const key_kernels *kernels = cpu_kernels.keys[order->size];
  const int64_t length = order->length, kept = order->kept, origin = order->origin;
  line_trend trend = kernels->trend(values, length, order->format);
  if (trend == IN_ORDER) {
    for (int64_t at = 0; at < kept; at++) positions[at] = origin + at;
  } else if (trend == REVERSED) {
    for (int64_t at = 0; at < kept; at++) positions[at] = origin + length - 1 - at;
  } else if (!counts_bytes(order)) {
    kernels->encode_wide(scratch, values, length, order->format);
    order_candidates(order, positions, scratch, scratch + length);
  } else if (order->size == 1) {
    order_by_bytes(order, positions, (const uint8_t *)values, scratch, 1);
  } else {
    order_by_bytes(order, positions, (const uint8_t *)values, scratch, 2);
  }
}

int64_t order_scratch(const line_order *order, int64_t lines) {
  if (order->length <= LONGEST_RANKED) return lines * order->length;
  if (counts_bytes(order)) return (order->size - 1) * order->length;
  return order->length + (order->kept == order->length ? 1 : 2) * candidate_room(order);
}

void order_lines(const line_order *order, int64_t *positions, const char *values, int64_t lines,
                 int64_t *scratch) {
  const int64_t length = order->length;
  if (length <= LONGEST_RANKED) {
    cpu_kernels.keys[order->size]->encode_wide(scratch, values, lines * length, order->format);
    order_by_rank(order, positions, scratch, lines);
    return;
  }
  for (int64_t line = 0; line < lines; line++, values += length * order->size)
    order_line(order, positions + line * order->kept, values, scratch);
}
