// What the files that call ONNX Runtime share.
#ifndef TENSA_ONNX_RUNTIME_H
#define TENSA_ONNX_RUNTIME_H

#include <onnxruntime_c_api.h>

#include "onnx/model.h"

// NULL if the library is older than the header.
static inline const OrtApi *ort(void) { return OrtGetApiBase()->GetApi(ORT_API_VERSION); }

// Releases the failure, if there is one.
tensa_status ort_status(OrtStatus *failure);

#define ORT_TRY(call) TENSA_TRY(ort_status(ort()->call))

// UNDEFINED if ONNX has none.
ONNXTensorElementDataType ort_type_of(tensa_dtype dtype);

// False unless a tensor can have that type and shape.
bool ort_read_type(const OrtTensorTypeAndShapeInfo *type, tensa_dtype *dtype, tensa_shape *shape);

#endif
