// Turns elements of any real dtype into signed integers that have the wanted order, and back.
#include "backend/cpu/kernels/kernels.h"
#include "base/integers.h"
#include "formulas/suffix.h"

#define T int8_t
#define DTYPE int8
#define HIGHEST INT8_MAX
#define KEY int32_t
#include "backend/cpu/kernels/sort_keys.inc"

#define T int16_t
#define DTYPE int16
#define HIGHEST INT16_MAX
#define KEY int32_t
#include "backend/cpu/kernels/sort_keys.inc"

#define T int32_t
#define DTYPE int32
#define HIGHEST INT32_MAX
#define KEY int32_t
#include "backend/cpu/kernels/sort_keys.inc"

#define T int64_t
#define DTYPE int64
#define HIGHEST INT64_MAX
#define KEY int64_t
#include "backend/cpu/kernels/sort_keys.inc"

void SUFFIXED(install_sort_keys, INSTRUCTION_SET)(kernel_table *table) {
  table->keys[1] = &kernels_int8;
  table->keys[2] = &kernels_int16;
  table->keys[4] = &kernels_int32;
  table->keys[8] = &kernels_int64;
}
