// Reductions, the positions of extremes, and softmax.
#include <math.h>

#include "families.h"
#include "tensa/along_axis.h"

// In epsilons. Pairwise sums stay well inside this, and long running sums do not.
enum { SUM_TOLERANCE = 32 };

// The elements that reduce to one result: consecutive positions of a view.
typedef struct {
  const tensa_tensor *view;
  int64_t first, count;
} group;

static long double member(group of, int64_t i) { return number_at(of.view, of.first + i).real; }

// The sum of |x - centre| ^ power, for a power of 1 or 2.
static long double spread(group of, long double centre, int power) {
  long double total = 0;
  for (int64_t i = 0; i < of.count; i++) {
    long double distance = fabsl(member(of, i) - centre);
    total += power == 2 ? distance * distance : distance;
  }
  return total;
}

static long double sum(group of) {
  long double total = 0;
  for (int64_t i = 0; i < of.count; i++) total += member(of, i);
  return total;
}

static uint64_t wrapped_sum(group of) {
  uint64_t total = 0;
  for (int64_t i = 0; i < of.count; i++) total += (uint64_t)(__int128)member(of, i);
  return total;
}

static int64_t count_true(group of) {
  int64_t count = 0;
  for (int64_t i = 0; i < of.count; i++) count += member(of, i) != 0;
  return count;
}

// The first NaN, or else the first extreme.
static int64_t find_extreme(group of, bool largest) {
  int64_t found = 0;
  long double best = member(of, 0);
  for (int64_t i = 1; i < of.count && !isnan(best); i++) {
    long double value = member(of, i);
    if (largest ? value <= best : value >= best) continue;
    found = i;
    best = value;
  }
  return found;
}

static void expect_reduced(const tensa_tensor *result, int64_t position, group of,
                           tensa_reducer reducer, value_style style) {
  long double slack = SUM_TOLERANCE * epsilon_of(result->dtype);
  switch (reducer) {
    case TENSA_SUM:
      if (kind_of(result->dtype) == TENSA_KIND_INTEGER)
        expect_exactly(result, position, wrapping_number(wrapped_sum(of)));
      else
        expect_near(result, position, sum(of),
                    style == SMALL_INTEGERS ? 0 : slack * spread(of, 0, 1));
      break;
    case TENSA_MEAN:
      expect_near(result, position, sum(of) / of.count, slack * spread(of, 0, 1) / of.count);
      break;
    case TENSA_VAR: {
      long double mean = sum(of) / of.count, variance = spread(of, mean, 2) / of.count;
      expect_near(result, position, variance, slack * (variance + slack * mean * mean));
      break;
    }
    case TENSA_MIN:
    case TENSA_MAX:
      expect_near(result, position, member(of, find_extreme(of, reducer == TENSA_MAX)), 0);
      break;
    case TENSA_ANY: expect_exactly(result, position, real_number(count_true(of) > 0)); break;
    case TENSA_ALL:
      expect_exactly(result, position, real_number(count_true(of) == of.count));
      break;
    default:
      expect_exactly(result, position, real_number(find_extreme(of, reducer == TENSA_ARGMAX)));
  }
}

static tensa_dtype reduced_dtype(tensa_reducer reducer, tensa_dtype dtype) {
  if (reducer == TENSA_ARGMIN || reducer == TENSA_ARGMAX) return TENSA_INT64;
  if (reducer == TENSA_ANY || reducer == TENSA_ALL) return TENSA_BOOL;
  if (reducer == TENSA_MIN || reducer == TENSA_MAX || kind_of(dtype) == TENSA_KIND_FLOAT)
    return dtype;
  if (reducer == TENSA_SUM) return dtype == TENSA_UINT64 ? dtype : TENSA_INT64;
  return TENSA_FLOAT32;
}

static void check_reducer(const tensa_tensor *source, tensa_reducer reducer, uint32_t axis_mask,
                          value_style style) {
  tensa_axes axes = {.origin = TENSA_FROM_ZERO};
  tensa_shape kept = {0};
  int64_t group_size = 1;
  for (int axis = 0; axis < source->shape.ndim; axis++)
    if (axis_mask >> axis & 1) {
      axes.at[axes.count++] = axis;
      group_size *= source->shape.size[axis];
    } else {
      kept.size[kept.ndim++] = source->shape.size[axis];
    }
  note_view("source", source);
  note("tensa_reducer %d, leaving %s, axis mask %#x\n", reducer, tensa_shape_text(&kept).text,
       axis_mask);

  TENSA_SCOPED tensa_tensor result = {0};
  tensa_reduction reduction = {.reducer = reducer, .axes = kept.ndim == 0 ? NULL : &axes};
  require(tensa_reduce(source, &reduction, &result));
  expect_form(&result, &kept, reduced_dtype(reducer, source->dtype));
  tensa_tensor grouped = with_axes_last(source, axis_mask);
  for (int64_t i = 0, count = count_of(&result); i < count; i++)
    expect_reduced(&result, i, (group){&grouped, i * group_size, group_size}, reducer, style);
}

// Values with many ties and a few outliers, so that it matters which elements were looked at.
static tensa_tensor any_with_outliers(const tensa_shape *shape, tensa_dtype dtype) {
  tensa_tensor view = any_view(shape, dtype, one_in(2) ? SMALL_INTEGERS : MODERATE_VALUES, NULL);
  int64_t last = count_of(&view) - 1;
  for (int64_t left = between(0, 8); left > 0; left--) {
    void *outlier = address_at(&view, one_in(4) ? last : between(0, last));
    if (one_in(8))
      encode(real_number(NAN), dtype, false, outlier);
    else
      any_element(dtype, ANY_VALUES, outlier);
  }
  return view;
}

void check_reduce(int64_t budget) {
  static const tensa_reducer reducers[] = {TENSA_SUM, TENSA_SUM, TENSA_SUM, TENSA_MEAN, TENSA_VAR,
                                           TENSA_MIN, TENSA_MAX, TENSA_MAX, TENSA_ANY,  TENSA_ALL};
  tensa_reducer reducer = ONE_OF(reducers);
  tensa_shape shape = any_shape(budget);
  tensa_dtype dtype = one_in(12) ? TENSA_BOOL : any_real_dtype();
  // The squares of 64-bit integers overflow a float32.
  bool is_small = one_in(2) || (reducer == TENSA_VAR && kind_of(dtype) != TENSA_KIND_FLOAT);
  value_style style = is_small ? SMALL_INTEGERS : MODERATE_VALUES;
  TENSA_SCOPED tensa_tensor source = reducer == TENSA_MIN || reducer == TENSA_MAX
                                         ? any_with_outliers(&shape, dtype)
                                         : any_view(&shape, dtype, style, NULL);
  uint32_t all = (1U << shape.ndim) - 1;
  check_reducer(&source, reducer, all == 0 || one_in(5) ? all : (uint32_t)between(1, all), style);
}

void check_argmax(int64_t budget) {
  tensa_shape shape = any_shape(budget);
  TENSA_SCOPED tensa_tensor source = any_with_outliers(&shape, any_real_dtype());
  uint32_t axis_mask = (1U << shape.ndim) - 1;
  if (shape.ndim > 0 && !one_in(4)) axis_mask = 1U << between(0, shape.ndim - 1);
  check_reducer(&source, one_in(3) ? TENSA_ARGMIN : TENSA_ARGMAX, axis_mask, ANY_VALUES);
}

void check_softmax(int64_t budget) {
  static const tensa_dtype floats[] = {TENSA_FLOAT32, TENSA_FLOAT32, TENSA_FLOAT32,
                                       TENSA_FLOAT64, TENSA_FLOAT16, TENSA_BFLOAT16};
  tensa_shape shape = any_shape(budget + 1);
  int axis = one_in(2) ? shape.ndim - 1 : (int)between(0, shape.ndim - 1);
  TENSA_SCOPED tensa_tensor source = any_view(&shape, ONE_OF(floats), MODERATE_VALUES, NULL);
  TENSA_SCOPED tensa_tensor result = {0};
  // A masked score, or one whose exponential overflows unless the line's largest is subtracted.
  static const double outliers[] = {-INFINITY, 1000, NAN};
  if (one_in(2)) {
    void *outlier = address_at(&source, between(0, count_of(&source) - 1));
    encode(real_number(ONE_OF(outliers)), source.dtype, false, outlier);
  }
  note_view("source", &source);
  note("along axis %d, which is moved last in what follows\n", axis);
  require(tensa_softmax(&source, axis, TENSA_FROM_ZERO, &result));
  expect_form(&result, &shape, source.dtype);

  tensa_tensor lines = with_axes_last(&source, 1U << axis);
  tensa_tensor result_lines = with_axes_last(&result, 1U << axis);
  TENSA_SCOPED tensa_tensor got = naive_cast(&result_lines, result.dtype, false);
  for (group line = {&lines, 0, shape.size[axis]}; line.first < count_of(&lines);
       line.first += line.count) {
    long double largest = member(line, find_extreme(line, true)), total = 0;
    for (int64_t i = 0; i < line.count; i++) total += exp((double)(member(line, i) - largest));
    for (int64_t i = 0; i < line.count; i++) {
      long double share = exp((double)(member(line, i) - largest)) / total;
      expect_near(&got, line.first + i, share, SUM_TOLERANCE * epsilon_of(got.dtype) * share);
    }
  }
}
