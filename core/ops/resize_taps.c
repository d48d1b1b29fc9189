#include "ops/resize_taps.h"

#include "base/integers.h"
#include "formulas/dialect.h"

// One precision serves the whole axis, so lines outside the window count too.
static int bits_that_fit(tap_rule *rule, tap_walk walk) {
  for (walk.line = 0; walk.line < walk.axis->to; walk.line++) {
    rule(&walk);
    for (int64_t tap = 0; tap < walk.count; tap++)
      if (walk.weights[tap] > walk.peak) walk.peak = walk.weights[tap];
  }
  int bits = 0;
  while (bits < PILLOW_BITS && walk.peak * (2 << bits) + 0.5 < INT16_MAX + 1) bits++;
  return bits;
}

static line_range rebase(const tensa_tensor *table) {
  int32_t *row = tensa_host_data(table), first = row[FIRST_TAP], end = first;
  for (int64_t line = 0; line < table->shape.size[0]; line++, row += table->shape.size[1]) {
    end = (int32_t)larger(end, row[FIRST_TAP] + row[TAP_COUNT]);
    row[FIRST_TAP] -= first;
  }
  return (line_range){first, end - first};
}

tensa_status make_taps(const resized_axis *axis, const tensa_resizing *how, tensa_tensor *out,
                       line_range *needed) {
  const resize_convention *convention = &resize_conventions[how->convention];
  tap_rule *rule = tap_rule_for(how);
  int64_t room = round_up_to(most_taps(rule, axis, how->filter), 2);
  TENSA_SCOPED tensa_tensor scratch = {0};
  TENSA_TRY(tensa_empty(&(tensa_shape){1, {room}}, TENSA_FLOAT64, tensa_cpu(), &scratch));
  TENSA_TRY(tensa_empty(&(tensa_shape){2, {axis->count, TAP_WEIGHTS + room}}, TENSA_INT32,
                        tensa_cpu(), out));
  tap_walk walk = {.axis = axis, .filter = how->filter, .weights = tensa_host_data(&scratch)};
  int bits = convention->weight_bits;
  if (axis->gives_bytes && bits == BITS_THAT_FIT) bits = bits_that_fit(rule, walk);

  int32_t *row = tensa_host_data(out);
  for (walk.line = axis->first; walk.line < axis->first + axis->count; walk.line++) {
    memset(walk.weights, 0, (size_t)room * sizeof *walk.weights);
    rule(&walk);
    row[FIRST_TAP] = (int32_t)walk.first;
    row[TAP_COUNT] = (int32_t)walk.count;
    row += TAP_WEIGHTS;
    if (axis->gives_bytes)
      convention->to_fixed_point(row, walk.weights, room, bits);
    else
      for (int64_t tap = 0; tap < room; tap++)
        row[tap] = (int32_t)as_uint((float)walk.weights[tap]);
    row += room;
  }
  *needed = rebase(out);
  return TENSA_OK;
}
