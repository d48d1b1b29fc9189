#include "onnx/runtime.h"

#include <string.h>

#define TYPE(name) ONNX_TENSOR_ELEMENT_DATA_TYPE_##name

static const ONNXTensorElementDataType element_types[TENSA_DTYPE_COUNT] = {
    [TENSA_BOOL] = TYPE(BOOL),
    [TENSA_UINT8] = TYPE(UINT8),
    [TENSA_INT8] = TYPE(INT8),
    [TENSA_UINT16] = TYPE(UINT16),
    [TENSA_INT16] = TYPE(INT16),
    [TENSA_UINT32] = TYPE(UINT32),
    [TENSA_INT32] = TYPE(INT32),
    [TENSA_UINT64] = TYPE(UINT64),
    [TENSA_INT64] = TYPE(INT64),
    [TENSA_FLOAT16] = TYPE(FLOAT16),
    [TENSA_BFLOAT16] = TYPE(BFLOAT16),
    [TENSA_FLOAT32] = TYPE(FLOAT),
    [TENSA_FLOAT64] = TYPE(DOUBLE),
    [TENSA_FLOAT8_E5M2] = TYPE(FLOAT8E5M2),
    [TENSA_FLOAT8_E4M3FN] = TYPE(FLOAT8E4M3FN),
    [TENSA_FLOAT8_E5M2FNUZ] = TYPE(FLOAT8E5M2FNUZ),
    [TENSA_FLOAT8_E4M3FNUZ] = TYPE(FLOAT8E4M3FNUZ),
    [TENSA_STRING] = TYPE(STRING),
};

ONNXTensorElementDataType ort_type_of(tensa_dtype dtype) { return element_types[dtype]; }

bool ort_read_type(const OrtTensorTypeAndShapeInfo *type, tensa_dtype *dtype, tensa_shape *shape) {
  ONNXTensorElementDataType element = TYPE(UNDEFINED);
  size_t rank = 0;
  if (ort_status(ort()->GetTensorElementType(type, &element)) != TENSA_OK ||
      ort_status(ort()->GetDimensionsCount(type, &rank)) != TENSA_OK || rank > TENSA_MAX_RANK ||
      ort_status(ort()->GetDimensions(type, shape->size, rank)) != TENSA_OK)
    return false;
  shape->ndim = (int)rank;
  for (*dtype = 0; *dtype < TENSA_DTYPE_COUNT; ++*dtype)
    if (element_types[*dtype] == element) return element != TYPE(UNDEFINED);
  return false;
}

// A message may have several lines, and quotes names from the file. So each control character, and
// each byte of what could be one, is replaced.
tensa_status ort_status(OrtStatus *failure) {
  if (!failure) return TENSA_OK;
  char message[600] = {0};
  const unsigned char *given = (const unsigned char *)ort()->GetErrorMessage(failure);
  for (size_t at = 0; given[at] && at + 1 < sizeof message; at++)
    message[at] = (char)(given[at] < ' ' ? ' ' : given[at] > '~' ? '?' : given[at]);
  ort()->ReleaseStatus(failure);
  if (strstr(message, "bad_alloc") || strstr(message, "Failed to allocate"))
    return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for the model");
  return TENSA_REJECT("%s", message);
}
