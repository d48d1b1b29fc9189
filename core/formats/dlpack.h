// Tensors to and from DLPack, the struct by which array libraries share memory.
#ifndef TENSA_FORMATS_DLPACK_H
#define TENSA_FORMATS_DLPACK_H

#include <dlpack/dlpack.h>

#include "tensa/tensor.h"

// A view of the same memory. Takes `managed` over, so a failure calls its deleter.
tensa_status dlpack_import(DLManagedTensor *managed, tensa_tensor *out);

// Always row-major and on the CPU, which every consumer accepts. Copies only to make it so.
tensa_status dlpack_export(const tensa_tensor *tensor, DLManagedTensor **out);

static inline void dlpack_delete(DLManagedTensor *managed) {
  if (managed && managed->deleter) managed->deleter(managed);
}

#endif
