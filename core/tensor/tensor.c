#include "tensa/tensor.h"

#include <string.h>

#include "tensor/layout.h"
#include "tensor/storage.h"

tensa_status tensa_empty(const tensa_shape *shape, tensa_dtype dtype, tensa_device *device,
                         tensa_tensor *out) {
  tensa_release(out);
  TENSA_TRY(tensa_check_shape(shape));
  if (dtype == TENSA_STRING && !device->is_host)
    return TENSA_REJECT("strings live on the CPU only, not on %s", device->id);
  int64_t bytes = 0;
  if (__builtin_mul_overflow(tensa_element_count(shape), tensa_dtypes[dtype].size, &bytes))
    return TENSA_REJECT("a %s tensor of shape %s is too large", tensa_dtypes[dtype].name,
                        tensa_shape_text(shape).text);
  TENSA_TRY(storage_create(device, bytes, &out->storage));
  out->storage->holds_strings = dtype == TENSA_STRING;
  if (dtype == TENSA_STRING) memset(out->storage->memory, 0, (size_t)bytes);
  out->dtype = dtype;
  out->offset = 0;
  layout_row_major(out, shape);
  return TENSA_OK;
}

void tensa_share(const tensa_tensor *tensor, tensa_tensor *out) {
  if (tensor->storage) storage_retain(tensor->storage);
  if (out->storage) storage_release(out->storage);
  out->storage = tensor->storage;
  out->dtype = tensor->dtype;
  out->offset = tensor->offset;
  out->shape.ndim = tensor->shape.ndim;
  for (int axis = 0; axis < tensor->shape.ndim; axis++) {
    out->shape.size[axis] = tensor->shape.size[axis];
    out->strides[axis] = tensor->strides[axis];
  }
}

void tensa_release(tensa_tensor *tensor) {
  if (tensor->storage) storage_release(tensor->storage);
  tensor->storage = NULL;
  tensor->offset = 0;
  tensor->shape.ndim = 1;
  tensor->shape.size[0] = 0;
  tensor->strides[0] = 1;
}

tensa_device *tensa_device_of(const tensa_tensor *tensor) {
  return tensor->storage ? tensor->storage->device : tensa_cpu();
}

void *tensa_host_data(const tensa_tensor *tensor) {
  const tensa_storage *storage = tensor->storage;
  if (!storage || !storage->device->is_host) return NULL;
  // The offset of an empty view need not lie inside its storage.
  int64_t offset = storage->bytes == 0 ? 0 : tensor->offset;
  return (char *)storage->memory + offset * tensa_dtypes[tensor->dtype].size;
}
