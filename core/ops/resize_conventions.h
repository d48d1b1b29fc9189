// All that differs between the tools whose resize can be matched.
#ifndef TENSA_OPS_RESIZE_CONVENTIONS_H
#define TENSA_OPS_RESIZE_CONVENTIONS_H

#include "backend/resize_pass.h"
#include "tensa/resize.h"

// An axis goes from `from` lines to `to`, of which `count` are wanted, starting at `first`.
typedef struct {
  bool is_vertical, gives_bytes;
  int64_t from, to, first, count;
} resized_axis;

// A walk over an axis's output lines, from the first. It holds the taps of the current line.
typedef struct {
  const resized_axis *axis;
  tensa_filter filter;
  int64_t line;
  int64_t first, count; // input lines
  double *weights;
  double peak; // the most that any weight has been while it was added up
  struct {
    int64_t line;
    double position;
  } sum; // for a rule that steps along by adding
} tap_walk;

typedef void tap_rule(tap_walk *walk);

enum { FILTER_COUNT = TENSA_LANCZOS + 1, BITS_THAT_FIT = 0 };

typedef struct {
  // By filter; NULL where the tool has none.
  tap_rule *antialiased[FILTER_COUNT], *aliased[FILTER_COUNT];
  void (*to_fixed_point)(int32_t *out, const double *weights, int64_t count, int bits);
  // Weights for bytes have this many bits after the point, or as many as fit in an int16.
  int weight_bits;
  // For the first and second pass. Each rounds, so their order shows.
  resize_formula for_bytes[2], for_floats;
  bool (*goes_down_first)(const resized_axis *rows, const resized_axis *columns);
} resize_convention;

extern const resize_convention resize_conventions[];

// NULL if the convention has no such filter.
tap_rule *tap_rule_for(const tensa_resizing *how);

// No line under the rule has more taps.
int64_t most_taps(tap_rule *rule, const resized_axis *axis, tensa_filter filter);

#endif
