// Dtype rules that arithmetic shares.
#ifndef TENSA_OPS_PROMOTION_H
#define TENSA_OPS_PROMOTION_H

#include "tensa/dtype.h"

// The 8-bit floats are for storage and casts only.
static inline tensa_status check_arithmetic(tensa_dtype dtype) {
  const tensa_dtype_traits *traits = &tensa_dtypes[dtype];
  if (dtype == TENSA_STRING) return reject_strings();
  if (traits->kind != TENSA_KIND_FLOAT || traits->size > 1) return TENSA_OK;
  return TENSA_REJECT("%s is for storage only; cast it to a wider float first", traits->name);
}

static inline tensa_status check_ordered(tensa_dtype dtype) {
  if (tensa_dtypes[dtype].kind != TENSA_KIND_COMPLEX) return check_arithmetic(dtype);
  return TENSA_REJECT("%s values have no order", tensa_dtypes[dtype].name);
}

// The dtype of a quotient, a mean or a transcendental function.
static inline tensa_dtype floating_dtype(tensa_dtype dtype) {
  return tensa_dtypes[dtype].kind < TENSA_KIND_FLOAT ? TENSA_FLOAT32 : dtype;
}

// The dtype of a sum or a product.
static inline tensa_dtype summed_dtype(tensa_dtype dtype) {
  return tensa_dtypes[dtype].kind < TENSA_KIND_FLOAT && dtype != TENSA_UINT64 ? TENSA_INT64 : dtype;
}

// The dtype in which the arithmetic is done, before its result is rounded.
static inline tensa_dtype working_dtype(tensa_dtype dtype) {
  return dtype == TENSA_BOOL ? dtype : tensa_dtypes[dtype].computed;
}

#endif
