// What elements mean and how they convert, worked out without any of tensa's formulas.
#ifndef SPEC_KERNELS_REFERENCE_H
#define SPEC_KERNELS_REFERENCE_H

#include "tensa/tensor.h"

// Holds any element exactly, since a long double has at least 64 significant bits.
typedef struct {
  long double real, imag;
  bool is_integer; // integers wrap where floats are clamped
} number;

// Room for an element of any dtype.
typedef struct {
  _Alignas(double) char bytes[16];
} element;

static inline number real_number(long double value) { return (number){.real = value}; }

static inline number wrapping_number(uint64_t bits) {
  return (number){.real = bits, .is_integer = true};
}

static inline size_t size_of(tensa_dtype dtype) { return (size_t)tensa_dtypes[dtype].size; }
static inline tensa_kind kind_of(tensa_dtype dtype) { return tensa_dtypes[dtype].kind; }
static inline int64_t count_of(const tensa_tensor *t) { return tensa_element_count(&t->shape); }

number decode(tensa_dtype dtype, const void *from);

// Follows the rules of a cast.
void encode(number value, tensa_dtype dtype, bool saturate, void *to);

// The element at a row-major position of any CPU view.
void *address_at(const tensa_tensor *view, int64_t position);
number number_at(const tensa_tensor *view, int64_t position);

// The magnitudes of a narrow float, in the order of their codes. The last stands for overflow,
// and is the value that its code would have if the format went on.
typedef struct {
  int last;
  double *magnitudes;
} ladder;

// NULL unless the dtype is a narrow float.
const ladder *ladder_of(tensa_dtype dtype);

#endif
