// Matrix products, with NumPy's rules for vectors and batches.
#ifndef TENSA_MATMUL_H
#define TENSA_MATMUL_H

#include "tensa/tensor.h"

#pragma GCC visibility push(default)

tensa_status tensa_matmul(const tensa_tensor *left, const tensa_tensor *right, tensa_tensor *out);

#pragma GCC visibility pop
#endif
