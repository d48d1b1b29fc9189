#include "formats/dlpack.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/integers.h"
#include "tensa/arithmetic.h"
#include "tensa/copy.h"
#include "tensor/storage.h"

// Later versions of dlpack.h name these kDLBool, kDLFloat8_e4m3fn and so on.
enum {
  CODE_BOOL = 6,
  CODE_FLOAT8_E4M3FN = 10,
  CODE_FLOAT8_E4M3FNUZ,
  CODE_FLOAT8_E5M2,
  CODE_FLOAT8_E5M2FNUZ,
  CODE_FLOAT8_E8M0FNU,
};

// There is no default, so that the compiler asks for the code of a new dtype.
static uint8_t type_code(tensa_dtype dtype) {
  switch (dtype) {
    case TENSA_BOOL: return CODE_BOOL;
    case TENSA_UINT8:
    case TENSA_UINT16:
    case TENSA_UINT32:
    case TENSA_UINT64: return kDLUInt;
    case TENSA_INT8:
    case TENSA_INT16:
    case TENSA_INT32:
    case TENSA_INT64: return kDLInt;
    case TENSA_FLOAT16:
    case TENSA_FLOAT32:
    case TENSA_FLOAT64: return kDLFloat;
    case TENSA_COMPLEX64:
    case TENSA_COMPLEX128: return kDLComplex;
    case TENSA_BFLOAT16: return kDLBfloat;
    case TENSA_FLOAT8_E4M3FN: return CODE_FLOAT8_E4M3FN;
    case TENSA_FLOAT8_E5M2: return CODE_FLOAT8_E5M2;
    case TENSA_FLOAT8_E4M3FNUZ: return CODE_FLOAT8_E4M3FNUZ;
    case TENSA_FLOAT8_E5M2FNUZ: return CODE_FLOAT8_E5M2FNUZ;
    case TENSA_FLOAT8_E8M0FNU: return CODE_FLOAT8_E8M0FNU;
    case TENSA_STRING:
    case TENSA_DTYPE_COUNT: break;
  }
  __builtin_unreachable();
}

static DLDataType data_type(tensa_dtype dtype) {
  return (DLDataType){type_code(dtype), (uint8_t)(tensa_dtypes[dtype].size * 8), 1};
}

static tensa_status read_dtype(DLDataType given, tensa_dtype *out) {
  for (*out = 0; *out < TENSA_STRING; ++*out) {
    DLDataType known = data_type(*out);
    if (given.code == known.code && given.bits == known.bits && given.lanes == known.lanes)
      return TENSA_OK;
  }
  return TENSA_REJECT("no dtype has code %d, bits %d and lanes %d", given.code, given.bits,
                      given.lanes);
}

static tensa_status read_shape(const DLTensor *given, tensa_shape *out) {
  if (given->ndim < 0 || given->ndim > TENSA_MAX_RANK)
    return TENSA_REJECT("ndim must be from 0 to %d, got %d", TENSA_MAX_RANK, given->ndim);
  if (given->ndim > 0 && !given->shape)
    return TENSA_REJECT("shape is NULL, but ndim is %d", given->ndim);
  out->ndim = given->ndim;
  for (int axis = 0; axis < out->ndim; axis++) out->size[axis] = given->shape[axis];
  return tensa_check_shape(out);
}

// A stride that is never followed may hold anything, so it is not read.
static void read_strides(const int64_t *given, tensa_tensor *view) {
  bool is_given = given && tensa_element_count(&view->shape) > 0;
  int64_t row_major = 1;
  for (int axis = view->shape.ndim - 1; axis >= 0; axis--) {
    int64_t size = view->shape.size[axis];
    view->strides[axis] = is_given && size > 1 ? given[axis] : row_major;
    row_major *= larger(size, 1);
  }
}

static tensa_status reject_layout(const tensa_tensor *view, const char *fault) {
  tensa_shape strides = {.ndim = view->shape.ndim};
  for (int axis = 0; axis < strides.ndim; axis++) strides.size[axis] = view->strides[axis];
  return TENSA_REJECT("shape %s with strides %s %s", tensa_shape_text(&view->shape).text,
                      tensa_shape_text(&strides).text, fault);
}

// Counts the bytes from the lowest element to the end of the highest, and sets the view's offset
// among them. False on overflow.
static bool measure(tensa_tensor *view, int64_t *bytes) {
  int64_t below = 0, above = 1, reach = 0, elements = 0;
  for (int axis = 0; axis < view->shape.ndim; axis++) {
    if (__builtin_mul_overflow(view->shape.size[axis] - 1, view->strides[axis], &reach) ||
        (reach < 0 ? __builtin_sub_overflow(below, reach, &below)
                   : __builtin_add_overflow(above, reach, &above)))
      return false;
  }
  view->offset = below;
  return !__builtin_add_overflow(below, above, &elements) &&
         !__builtin_mul_overflow(elements, tensa_dtypes[view->dtype].size, bytes);
}

// Assignment assumes that only a stride of 0 makes elements share memory. That holds if each axis
// steps past all that the finer axes reach.
static bool axes_nest(const tensa_tensor *view) {
  const tensa_shape *shape = &view->shape;
  for (int axis = 0; axis < shape->ndim; axis++) {
    int64_t step = magnitude(view->strides[axis]), finer_reach = 0;
    if (shape->size[axis] == 1 || step == 0) continue;
    for (int other = 0; other < shape->ndim; other++)
      if (other != axis && magnitude(view->strides[other]) <= step)
        finer_reach += (shape->size[other] - 1) * magnitude(view->strides[other]);
    if (finer_reach >= step) return false;
  }
  return true;
}

// Finds the memory under a view that is not empty.
static tensa_status locate(const DLTensor *given, tensa_tensor *view, char **memory,
                           int64_t *bytes) {
  const tensa_dtype_traits *traits = &tensa_dtypes[view->dtype];
  if (!given->data) return TENSA_REJECT("data is NULL, but the tensor is not empty");
  intptr_t first = 0;
  if (__builtin_add_overflow((uintptr_t)given->data, given->byte_offset, &first))
    return TENSA_REJECT("byte_offset %" PRIu64 " is past the end of memory", given->byte_offset);
  if (first % traits->size != 0)
    return TENSA_REJECT("data + byte_offset must be a multiple of %d for %s, got %#" PRIxPTR,
                        traits->size, traits->name, (uintptr_t)first);
  intptr_t end = 0;
  if (!measure(view, bytes) || view->offset * traits->size >= first ||
      __builtin_add_overflow(first - view->offset * traits->size, *bytes, &end))
    return reject_layout(view, "reaches outside memory");
  if (!axes_nest(view)) return reject_layout(view, "has axes that overlap; lend a copy");
  *memory = (char *)given->data + given->byte_offset - view->offset * traits->size;
  return TENSA_OK;
}

static void give_back(void *managed) { dlpack_delete(managed); }

static tensa_status borrow(DLManagedTensor *managed, tensa_tensor *view) {
  if (!managed) return TENSA_REJECT("the tensor is NULL");
  const DLTensor *given = &managed->dl_tensor;
  if (given->device.device_type != kDLCPU)
    return TENSA_REJECT("device_type must be kDLCPU (%d), got %d", kDLCPU,
                        given->device.device_type);
  TENSA_TRY(read_dtype(given->dtype, &view->dtype));
  TENSA_TRY(read_shape(given, &view->shape));
  read_strides(given->strides, view);
  char *memory = NULL;
  int64_t bytes = 0;
  if (tensa_element_count(&view->shape) > 0) TENSA_TRY(locate(given, view, &memory, &bytes));
  return storage_borrow(memory, bytes, (storage_loan){give_back, managed}, &view->storage);
}

// Kernels add and index with bools, so any other byte could send them out of bounds.
static tensa_status check_bools(const tensa_tensor *bools) {
  if (tensa_element_count(&bools->shape) == 0) return TENSA_OK;
  tensa_tensor bytes = *bools;
  bytes.dtype = TENSA_UINT8;
  for (int axis = 0; axis < bytes.shape.ndim; axis++)
    if (bytes.strides[axis] == 0) bytes.shape.size[axis] = 1;
  TENSA_SCOPED tensa_tensor maximum = {0};
  TENSA_TRY(tensa_reduce(&bytes, &(tensa_reduction){.reducer = TENSA_MAX}, &maximum));
  int largest = *(const uint8_t *)tensa_host_data(&maximum);
  if (largest <= 1) return TENSA_OK;
  return TENSA_REJECT("a bool must be the byte 0 or 1, got %d; lend it as uint8", largest);
}

tensa_status dlpack_import(DLManagedTensor *managed, tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor view = {0};
  tensa_status status = borrow(managed, &view);
  if (status != TENSA_OK) {
    dlpack_delete(managed);
    return status;
  }
  if (view.dtype == TENSA_BOOL) TENSA_TRY(check_bools(&view));
  tensa_share(&view, out);
  return TENSA_OK;
}

typedef struct {
  DLManagedTensor managed;
  tensa_tensor tensor; // keeps the storage alive, and holds the shape and the strides
} exported;

static void delete_exported(DLManagedTensor *managed) {
  exported *whole = managed->manager_ctx;
  tensa_release(&whole->tensor);
  free(whole);
}

tensa_status dlpack_export(const tensa_tensor *tensor, DLManagedTensor **out) {
  if (tensor->dtype == TENSA_STRING) return TENSA_REJECT("DLPack has no dtype for strings");
  TENSA_SCOPED tensa_tensor on_cpu = {0}, packed = {0};
  TENSA_TRY(tensa_to_device(tensor, tensa_cpu(), &on_cpu));
  TENSA_TRY(tensa_contiguous(&on_cpu, &packed));
  exported *whole = calloc(1, sizeof *whole);
  if (!whole) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
  tensa_share(&packed, &whole->tensor);
  whole->managed = (DLManagedTensor){
      .dl_tensor = {.data = tensa_element_count(&packed.shape) ? tensa_host_data(&packed) : NULL,
                    .device = {kDLCPU, 0},
                    .ndim = packed.shape.ndim,
                    .dtype = data_type(packed.dtype),
                    .shape = whole->tensor.shape.size,
                    .strides = whole->tensor.strides},
      .manager_ctx = whole,
      .deleter = delete_exported};
  *out = &whole->managed;
  return TENSA_OK;
}
