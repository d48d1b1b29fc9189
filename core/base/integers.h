// Small integer helpers.
#ifndef TENSA_BASE_INTEGERS_H
#define TENSA_BASE_INTEGERS_H

#include <stdbool.h>
#include <stdint.h>

static inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t magnitude(int64_t a) { return a < 0 ? -a : a; }

// For a >= 0 and b > 0.
static inline int64_t divide_up(int64_t a, int64_t b) { return a / b + (a % b != 0); }
static inline int64_t round_up_to(int64_t a, int64_t b) { return divide_up(a, b) * b; }

static inline bool has_bit(uint64_t mask, int bit) { return (mask >> bit & 1) != 0; }
static inline int bit_length(uint64_t value) { return value ? 64 - __builtin_clzll(value) : 0; }

// Where a part begins, of `parts` nearly equal ones of `count` things.
static inline int64_t part_start(int64_t count, int64_t parts, int64_t part) {
  return count / parts * part + smaller(part, count % parts);
}

#endif
