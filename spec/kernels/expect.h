// Assertions. The first to fail prints the notes on the case in hand, and ends the process.
#ifndef SPEC_KERNELS_EXPECT_H
#define SPEC_KERNELS_EXPECT_H

#include "reference.h"

// From now on, a crash prints the notes too.
void print_notes_on_crash(void);

void clear_notes(void);
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
void note_view(const char *role, const tensa_tensor *view);

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void require(tensa_status status);

// A row-major CPU tensor, yet to be filled.
tensa_tensor new_tensor(const tensa_shape *shape, tensa_dtype dtype);

// The same bits, except that any NaN counts as the same NaN.
bool are_same(tensa_dtype dtype, const void *a, const void *b);

// Also checks that the result is row-major, which the assertions below rely on.
void expect_form(const tensa_tensor *result, const tensa_shape *shape, tensa_dtype dtype);

// `wanted` is first cast to the result's dtype.
void expect_exactly(const tensa_tensor *result, int64_t position, number wanted);

// The same, give or take `tolerance`. The sign of a zero does not matter.
void expect_near(const tensa_tensor *result, int64_t position, long double wanted,
                 long double tolerance);

// Compares two row-major tensors in form and in every element.
void expect_same(const tensa_tensor *result, const tensa_tensor *wanted);

#endif
