// Copies, casts and assignments.
#include <string.h>

#include "families.h"
#include "tensa/copy.h"

static void naive_assign(const tensa_tensor *target, const tensa_tensor *value, bool saturate) {
  tensa_tensor source = broadcast(value, &target->shape);
  bool converts = saturate || source.dtype != target->dtype;
  for (int64_t i = 0, count = count_of(target); i < count; i++)
    if (converts)
      encode(number_at(&source, i), target->dtype, saturate, address_at(target, i));
    else
      memcpy(address_at(target, i), address_at(&source, i), size_of(target->dtype));
}

tensa_tensor naive_cast(const tensa_tensor *view, tensa_dtype dtype, bool saturate) {
  tensa_tensor result = new_tensor(&view->shape, dtype);
  naive_assign(&result, view, saturate);
  return result;
}

static tensa_shape any_shape_or_empty(int64_t budget) {
  tensa_shape shape = any_shape(budget);
  if (shape.ndim > 0 && budget < 100 && one_in(20)) shape.size[between(0, shape.ndim - 1)] = 0;
  return shape;
}

static tensa_tensor any_source(int64_t budget, tensa_dtype dtype) {
  tensa_shape shape = any_shape_or_empty(budget);
  tensa_tensor own = one_in(6) ? any_operand(&shape, dtype, ANY_VALUES)
                               : any_view(&shape, dtype, ANY_VALUES, NULL);
  tensa_tensor source = broadcast(&own, &shape);
  note_view("source", &source);
  return source;
}

void check_copy(int64_t budget) {
  static const tensa_dtype one_of_each_size[] = {TENSA_UINT8, TENSA_FLOAT16, TENSA_FLOAT32,
                                                 TENSA_FLOAT64, TENSA_COMPLEX128};
  TENSA_SCOPED tensa_tensor source = any_source(budget, ONE_OF(one_of_each_size)), result = {0};
  TENSA_SCOPED tensa_tensor wanted = naive_cast(&source, source.dtype, false);
  require(tensa_clone(&source, &result));
  expect_same(&result, &wanted);
  size_t bytes = (size_t)count_of(&wanted) * size_of(wanted.dtype);
  if (bytes > 0 && memcmp(tensa_host_data(&result), tensa_host_data(&wanted), bytes) != 0)
    fail("the bits of a NaN changed");
}

void check_cast(int64_t budget) {
  TENSA_SCOPED tensa_tensor source = any_source(budget, any_dtype()), result = {0};
  tensa_dtype dtype = any_dtype();
  bool saturate = one_in(3);
  note("to %s%s\n", tensa_dtypes[dtype].name, saturate ? ", saturating" : "");
  TENSA_SCOPED tensa_tensor wanted = naive_cast(&source, dtype, saturate);
  require(tensa_cast(&source, dtype, saturate, &result));
  expect_same(&result, &wanted);
}

// The target itself, reversed along an axis or moved along its buffer.
static tensa_tensor any_overlapping(const tensa_tensor *target) {
  tensa_tensor value = {0};
  tensa_share(target, &value);
  if (value.shape.ndim > 0 && one_in(2))
    tensa_flip(&value, (int)between(0, value.shape.ndim - 1));
  else
    value.offset += between(-GUARD_ELEMENTS, GUARD_ELEMENTS);
  return value;
}

static tensa_tensor any_value_for(const tensa_tensor *target) {
  if (one_in(8)) return any_overlapping(target);
  tensa_dtype dtype = any_dtype();
  if (one_in(2) || kind_of(dtype) > kind_of(target->dtype)) dtype = target->dtype;
  return one_in(2) ? any_operand(&target->shape, dtype, ANY_VALUES)
                   : any_view(&target->shape, dtype, ANY_VALUES, NULL);
}

// The whole buffer is compared, so a write between or around the target's elements is noticed.
void check_assign(int64_t budget) {
  tensa_shape shape = any_shape_or_empty(budget);
  TENSA_SCOPED tensa_tensor buffer = {0};
  TENSA_SCOPED tensa_tensor target = any_view(&shape, any_dtype(), ANY_VALUES, &buffer);
  TENSA_SCOPED tensa_tensor value = any_value_for(&target);
  note_view("target", &target);
  note_view(value.storage == target.storage ? "value, in the same buffer" : "value", &value);

  TENSA_SCOPED tensa_tensor wanted = naive_cast(&buffer, buffer.dtype, false);
  tensa_tensor wanted_target = target;
  wanted_target.storage = wanted.storage;
  naive_assign(&wanted_target, &value, false);
  require(tensa_assign(&target, &value));
  expect_same(&buffer, &wanted);
}
