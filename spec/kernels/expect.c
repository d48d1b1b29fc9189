#include "expect.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char notes[4096];
static struct sigaction earlier_action;

// Returning repeats the fault, which then goes to whoever had it before, such as a sanitizer.
static void on_crash(int signal_number) {
  if (write(STDERR_FILENO, notes, strlen(notes)) < 0) _exit(EXIT_FAILURE);
  sigaction(signal_number, &earlier_action, NULL);
}

void print_notes_on_crash(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_crash}, &earlier_action);
}

void clear_notes(void) { notes[0] = '\0'; }

void note(const char *format, ...) {
  size_t used = strlen(notes);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(notes + used, sizeof notes - used, format, arguments);
  va_end(arguments);
}

void note_view(const char *role, const tensa_tensor *view) {
  tensa_shape strides = {.ndim = view->shape.ndim};
  memcpy(strides.size, view->strides, sizeof strides.size);
  note("%s: %s %s, strides %s, offset %" PRId64 "\n", role, tensa_dtypes[view->dtype].name,
       tensa_shape_text(&view->shape).text, tensa_shape_text(&strides).text, view->offset);
}

void fail(const char *format, ...) {
  fputs(notes, stderr);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(EXIT_FAILURE);
}

void require(tensa_status status) {
  if (status != TENSA_OK) fail("%s", tensa_last_error());
}

tensa_tensor new_tensor(const tensa_shape *shape, tensa_dtype dtype) {
  tensa_tensor tensor = {0};
  require(tensa_empty(shape, dtype, tensa_cpu(), &tensor));
  return tensor;
}

static bool are_same_part(long double a, long double b) {
  return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

bool are_same(tensa_dtype dtype, const void *a, const void *b) {
  if (memcmp(a, b, size_of(dtype)) == 0) return true;
  number x = decode(dtype, a), y = decode(dtype, b);
  return are_same_part(x.real, y.real) && are_same_part(x.imag, y.imag);
}

void expect_form(const tensa_tensor *result, const tensa_shape *shape, tensa_dtype dtype) {
  if (result->dtype == dtype && tensa_same_shape(&result->shape, shape) &&
      tensa_is_contiguous(result))
    return;
  note_view("result", result);
  fail("expected a row-major %s %s", tensa_dtypes[dtype].name, tensa_shape_text(shape).text);
}

static const void *row_major_address(const tensa_tensor *tensor, int64_t position) {
  return (const char *)tensa_host_data(tensor) + (size_t)position * size_of(tensor->dtype);
}

static _Noreturn void fail_at(const tensa_tensor *result, int64_t position, const void *wanted) {
  number got = number_at(result, position), right = decode(result->dtype, wanted);
  if (kind_of(result->dtype) == TENSA_KIND_COMPLEX)
    note("the imaginary part is %.20Lg, and should be %.20Lg\n", got.imag, right.imag);
  fail("element %" PRId64 " of %s is %.20Lg, and should be %.20Lg", position,
       tensa_shape_text(&result->shape).text, got.real, right.real);
}

void expect_exactly(const tensa_tensor *result, int64_t position, number wanted) {
  element right;
  encode(wanted, result->dtype, false, &right);
  if (!are_same(result->dtype, row_major_address(result, position), &right))
    fail_at(result, position, &right);
}

static long double rounded_to(tensa_dtype dtype, long double value) {
  element stored;
  encode(real_number(value), dtype, false, &stored);
  return decode(dtype, &stored).real;
}

void expect_near(const tensa_tensor *result, int64_t position, long double wanted,
                 long double tolerance) {
  tensa_dtype dtype = result->dtype;
  long double got = decode(dtype, row_major_address(result, position)).real;
  if (isfinite(wanted) && got >= rounded_to(dtype, wanted - tolerance) &&
      got <= rounded_to(dtype, wanted + tolerance))
    return;
  expect_exactly(result, position, real_number(wanted));
}

void expect_same(const tensa_tensor *result, const tensa_tensor *wanted) {
  expect_form(result, &wanted->shape, wanted->dtype);
  int64_t count = count_of(result);
  size_t bytes = (size_t)count * size_of(result->dtype);
  if (count == 0 || memcmp(tensa_host_data(result), tensa_host_data(wanted), bytes) == 0) return;
  for (int64_t i = 0; i < count; i++)
    if (!are_same(result->dtype, row_major_address(result, i), row_major_address(wanted, i)))
      fail_at(result, i, row_major_address(wanted, i));
}
