// Sorting, against qsort on decoded numbers and their positions.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "families.h"
#include "tensa/along_axis.h"

typedef struct {
  long double value;
  int64_t position;
  bool descending;
} entry;

static int compare_entries(const void *first, const void *second) {
  const entry *a = first, *b = second;
  int order = (a->value > b->value) - (a->value < b->value);
  if (isnan(a->value) || isnan(b->value)) order = !isnan(b->value) - !isnan(a->value);
  if (order == 0) return a->position < b->position ? -1 : 1;
  return a->descending ? -order : order;
}

typedef enum { AS_GENERATED, RISING, FALLING, SORTED_BUT_ONE, PEAKED, CLUSTERED, PATTERNS } pattern;

static void arrange(const tensa_tensor *lines, int64_t length, pattern chosen) {
  for (int64_t i = 0; chosen != AS_GENERATED && i < count_of(lines); i++) {
    int64_t at = i % length, rest = length - at;
    void *to = address_at(lines, i);
    if (chosen == CLUSTERED) {
      // Neighbours that differ only in their low bits, among values that are far apart.
      if (at == 0 || one_in(20)) continue;
      memcpy(to, address_at(lines, i - 1), size_of(lines->dtype));
      if (lines->dtype != TENSA_BOOL) *(uint8_t *)to = (uint8_t)between(0, 255);
    } else if (chosen != SORTED_BUT_ONE || rest > 1) {
      bool falls = chosen == FALLING || (chosen == PEAKED && rest < at);
      encode(real_number(falls ? rest : at), lines->dtype, true, to);
    }
  }
}

// A result without storage was not asked for.
static void expect_sorted(const tensa_tensor *lines, const tensa_ordering *ordering,
                          const tensa_tensor *values, const tensa_tensor *positions) {
  int64_t length = lines->shape.size[lines->shape.ndim - 1];
  entry *entries = malloc((size_t)length * sizeof *entries);
  if (!entries) fail("not enough memory");
  for (int64_t start = 0, done = 0; start < count_of(lines); start += length) {
    for (int64_t at = 0; at < length; at++)
      entries[at] = (entry){number_at(lines, start + at).real, at, ordering->descending};
    qsort(entries, (size_t)length, sizeof *entries, compare_entries);
    for (int64_t at = 0; at < ordering->keep; at++, done++) {
      int64_t wanted = entries[at].position;
      if (positions->storage && number_at(positions, done).real != wanted + ordering->origin)
        fail("position %" PRId64 " is not %" PRId64, done, wanted + ordering->origin);
      if (values->storage && memcmp(address_at(values, done), address_at(lines, start + wanted),
                                    size_of(lines->dtype)) != 0)
        fail("value %" PRId64 " is not its line's element %" PRId64, done, wanted);
    }
  }
  free(entries);
}

void check_sort(int64_t budget) {
  tensa_shape shape = one_in(3) ? (tensa_shape){1, {budget}} : any_shape(budget + 1);
  tensa_dtype dtype = one_in(20) ? TENSA_BOOL : any_real_dtype();
  value_style style = (value_style)between(ANY_VALUES, SMALL_INTEGERS);
  TENSA_SCOPED tensa_tensor input = any_view(&shape, dtype, style, NULL);
  int64_t axis = between(0, shape.ndim - 1), length = shape.size[axis];
  tensa_ordering ordering = {axis, TENSA_FROM_ZERO, one_in(2), one_in(3), length};
  if (ordering.partial) ordering.keep = between(0, one_in(2) && length > 9 ? 9 : length);
  if (one_in(2)) {
    ordering.origin = TENSA_FROM_ONE;
    ordering.axis++;
  }
  pattern chosen = one_in(2) ? AS_GENERATED : (pattern)between(0, PATTERNS - 1);
  note_view("input", &input);
  note("axis %" PRId64 ", keeping %" PRId64 ", pattern %d%s\n", axis, ordering.keep, chosen,
       ordering.descending ? ", descending" : "");
  tensa_tensor lines = with_axes_last(&input, 1U << axis);
  arrange(&lines, length, chosen);
  shape.size[axis] = ordering.keep;

  enum { VALUES = 1, POSITIONS = 2 };
  int64_t wanted = between(VALUES, VALUES | POSITIONS);
  TENSA_SCOPED tensa_tensor values = {0}, positions = {0};
  require(tensa_sort(&input, &ordering, wanted & VALUES ? &values : NULL,
                     wanted & POSITIONS ? &positions : NULL));
  tensa_tensor value_lines = {0}, position_lines = {0};
  if (wanted & VALUES) {
    expect_form(&values, &shape, dtype);
    value_lines = with_axes_last(&values, 1U << axis);
  }
  if (wanted & POSITIONS) {
    expect_form(&positions, &shape, TENSA_INT64);
    position_lines = with_axes_last(&positions, 1U << axis);
  }
  expect_sorted(&lines, &ordering, &value_lines, &position_lines);
}
