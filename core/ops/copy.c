// Casts, copies and transfers.
#include "tensa/copy.h"

#include "backend/backend.h"
#include "backend/opencl/opencl.h"
#include "backend/run.h"
#include "ops/strings.h"
#include "plan/lowering.h"
#include "tensor/layout.h"

tensa_status tensa_cast(const tensa_tensor *tensor, tensa_dtype dtype, bool saturate,
                        tensa_tensor *out) {
  if (tensor->dtype == TENSA_STRING || dtype == TENSA_STRING)
    return saturate ? TENSA_REJECT("saturate does not apply to strings")
                    : strings_cast(tensor, dtype, out);
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  step_id value = emit_load(&expression, tensor);
  value = saturate ? emit_saturating_cast(&expression, value, dtype)
                   : emit_cast(&expression, value, dtype);
  return plan_compute(&expression, value, &tensor->shape, tensa_device_of(tensor), out);
}

tensa_status tensa_clone(const tensa_tensor *tensor, tensa_tensor *out) {
  return tensa_cast(tensor, tensor->dtype, false, out);
}

tensa_status tensa_to_dtype(const tensa_tensor *tensor, tensa_dtype dtype, tensa_tensor *out) {
  if (tensor->dtype != dtype) return tensa_cast(tensor, dtype, false, out);
  tensa_share(tensor, out);
  return TENSA_OK;
}

tensa_status tensa_contiguous(const tensa_tensor *tensor, tensa_tensor *out) {
  if (!tensa_is_contiguous(tensor)) return tensa_clone(tensor, out);
  tensa_share(tensor, out);
  layout_row_major(out, &tensor->shape);
  return TENSA_OK;
}

// One of the two devices is the host.
static tensa_status transfer(const tensa_tensor *tensor, tensa_device *device, tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor packed = {0};
  TENSA_TRY(tensa_contiguous(tensor, &packed));
  TENSA_TRY(tensa_empty(&packed.shape, packed.dtype, device, out));
  int64_t bytes = out->storage->bytes;
  if (bytes == 0) return TENSA_OK;
  if (!device->is_host)
    return device->backend->upload(out->storage, 0, bytes, tensa_host_data(&packed));
  int64_t start = packed.offset * tensa_dtypes[packed.dtype].size;
  return packed.storage->device->backend->download(packed.storage, start, bytes,
                                                   tensa_host_data(out));
}

tensa_status tensa_to_device(const tensa_tensor *tensor, tensa_device *device, tensa_tensor *out) {
  const tensa_device *source = tensa_device_of(tensor);
  if (source == device) {
    tensa_share(tensor, out);
    return TENSA_OK;
  }
  if (source->is_host || device->is_host) return transfer(tensor, device, out);
  TENSA_SCOPED tensa_tensor on_host = {0};
  TENSA_TRY(transfer(tensor, tensa_cpu(), &on_host));
  return transfer(&on_host, device, out);
}

tensa_status tensa_driver_copy(const tensa_tensor *target, const tensa_tensor *source) {
  TENSA_TRY(check_same_device(tensa_device_of(target), tensa_device_of(source)));
  if (tensa_device_of(target)->is_host || target->storage->bytes != source->storage->bytes)
    return TENSA_REJECT("the tensors must be of one size, and on an OpenCL device");
  return opencl_driver_copy(target->storage, source->storage);
}

tensa_status tensa_get(const tensa_tensor *tensor, int64_t offset, tensa_scalar *out) {
  tensa_storage *storage = tensor->storage;
  int64_t size = tensa_dtypes[tensor->dtype].size;
  element_bytes copy;
  const void *element = &copy;
  if (tensor->dtype == TENSA_STRING) return reject_strings();
  if (storage->device->is_host)
    element = (const char *)storage->memory + offset * size;
  else
    TENSA_TRY(storage->device->backend->download(storage, offset * size, size, &copy));
  *out = tensa_scalar_load(tensor->dtype, element);
  return TENSA_OK;
}
