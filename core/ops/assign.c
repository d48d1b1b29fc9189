#include "ops/assign.h"

#include <stdlib.h>

#include "backend/backend.h"
#include "backend/run.h"
#include "ops/strings.h"
#include "plan/lowering.h"
#include "tensa/create.h"
#include "tensor/layout.h"

// Whether a step along the axis stays within the reach of the axes with shorter steps.
static bool steps_onto_others(const tensa_tensor *view, int axis) {
  int64_t step = llabs(view->strides[axis]), reach = 0;
  for (int other = 0; other < view->shape.ndim; other++)
    if (other != axis && llabs(view->strides[other]) <= step)
      reach += (view->shape.size[other] - 1) * llabs(view->strides[other]);
  return step <= reach;
}

tensa_status tensa_check_writable(const tensa_tensor *target) {
  if (tensa_is_contiguous(target)) return TENSA_OK;
  for (int axis = 0; axis < target->shape.ndim; axis++)
    if (target->shape.size[axis] > 1 && steps_onto_others(target, axis))
      return TENSA_REJECT("cannot write to %s of shape %s, whose elements share "
                          "memory; clone it first",
                          target->strides[axis] == 0 ? "a broadcast view" : "windows",
                          tensa_shape_text(&target->shape).text);
  return TENSA_OK;
}

static tensa_status fit_shape(tensa_tensor *value, const tensa_shape *shape) {
  if (tensa_same_shape(&value->shape, shape)) return TENSA_OK;
  tensa_shape original = value->shape;
  while (value->shape.ndim > shape->ndim && value->shape.size[0] == 1)
    TENSA_TRY(tensa_squeeze(value, &(tensa_axes){TENSA_FROM_ZERO, 1, {0}}));
  tensa_tensor trial = *value;
  if (tensa_broadcast_to(&trial, shape) == TENSA_OK) return TENSA_OK;
  return TENSA_REJECT("cannot broadcast a value of shape %s to %s",
                      tensa_shape_text(&original).text, tensa_shape_text(shape).text);
}

tensa_status prepare_assignment(const tensa_tensor *target, const tensa_shape *shape,
                                const tensa_tensor *value, tensa_tensor *out) {
  const tensa_dtype_traits *from = &tensa_dtypes[value->dtype], *to = &tensa_dtypes[target->dtype];
  TENSA_TRY(tensa_check_writable(target));
  if ((target->dtype == TENSA_STRING) != (value->dtype == TENSA_STRING))
    return TENSA_REJECT("cannot assign %s to %s; cast the value first", from->name, to->name);
  if (from->kind > to->kind)
    return TENSA_REJECT("cannot assign %s to %s without losing information; cast the value first",
                        from->name, to->name);
  tensa_tensor fitted = *value;
  TENSA_TRY(fit_shape(&fitted, shape));
  if (target->storage) target->storage->writes++;
  if (layouts_may_overlap(target, &fitted)) return tensa_clone(&fitted, out);
  return tensa_to_device(&fitted, tensa_device_of(target), out);
}

tensa_status store_cast(const tensa_tensor *target, const tensa_tensor *value) {
  if (target->dtype == TENSA_STRING) return strings_assign(target, value);
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  return plan_store(&expression,
                    emit_cast(&expression, emit_load(&expression, value), target->dtype), target);
}

tensa_status tensa_assign(const tensa_tensor *target, const tensa_tensor *value) {
  if (layouts_identical(target, value)) return tensa_check_writable(target);
  TENSA_SCOPED tensa_tensor source = {0};
  TENSA_TRY(prepare_assignment(target, &target->shape, value, &source));
  return store_cast(target, &source);
}

tensa_status tensa_fill(const tensa_tensor *target, tensa_scalar value) {
  element_bytes element = {{0}};
  TENSA_TRY(tensa_check_writable(target));
  if (target->dtype == TENSA_STRING) return strings_fill(target, value);
  TENSA_TRY(tensa_scalar_store(value, target->dtype, &element));
  if (target->storage) target->storage->writes++;
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  return plan_store(&expression, emit_element(&expression, target->dtype, &element), target);
}

tensa_status tensa_set(const tensa_tensor *tensor, int64_t offset, tensa_scalar value) {
  tensa_storage *storage = tensor->storage;
  int64_t size = tensa_dtypes[tensor->dtype].size;
  element_bytes element;
  TENSA_TRY(tensa_check_writable(tensor));
  if (tensor->dtype == TENSA_STRING)
    return strings_fill(
        &(tensa_tensor){.storage = storage, .dtype = TENSA_STRING, .offset = offset}, value);
  TENSA_TRY(tensa_scalar_store(value, tensor->dtype, &element));
  storage->writes++;
  return storage->device->backend->upload(storage, offset * size, size, &element);
}

tensa_status tensa_slice_gradient(const tensa_shape *shape, const tensa_index *index,
                                  const tensa_tensor *gradient, tensa_tensor *out) {
  TENSA_TRY(tensa_check_shape(shape));
  tensa_tensor slice = {.dtype = gradient->dtype};
  layout_row_major(&slice, shape);
  TENSA_TRY(tensa_slice(&slice, index));
  if (!tensa_same_shape(&slice.shape, &gradient->shape))
    return TENSA_REJECT("dy has shape %s, but the slice has shape %s",
                        tensa_shape_text(&gradient->shape).text,
                        tensa_shape_text(&slice.shape).text);
  TENSA_TRY(tensa_full(shape, tensa_zero(gradient->dtype), gradient->dtype,
                       tensa_device_of(gradient), out));
  slice.storage = out->storage;
  return tensa_assign(&slice, gradient);
}
