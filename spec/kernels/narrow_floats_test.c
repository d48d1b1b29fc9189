// Checks casts from and to float16, bfloat16 and the 8-bit floats, value by value.
// Usage: narrow_floats_test DEVICE [--all]
// --all adds the casts that OpenCL otherwise skips, and takes every float32 to every smaller dtype,
// which needs a few minutes.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expect.h"
#include "tensa/copy.h"

enum { SWEEP_CHUNK = 1 << 18 };

static tensa_device *device;
static bool runs_every_pair;
static int64_t checked;

// One cast, of values that are kept on the host too.
typedef struct {
  const tensa_tensor *values;
  tensa_dtype to;
  bool saturate;
  tensa_tensor result;
} trial;

static void run_cast(trial *cast, const tensa_tensor *on_device) {
  clear_notes();
  note("%s to %s%s on %s\n", tensa_dtypes[on_device->dtype].name, tensa_dtypes[cast->to].name,
       cast->saturate ? ", saturating," : "", tensa_device_name(device));
  TENSA_SCOPED tensa_tensor converted = {0};
  require(tensa_cast(on_device, cast->to, cast->saturate, &converted));
  require(tensa_to_device(&converted, tensa_cpu(), &cast->result));
  expect_form(&cast->result, &cast->values->shape, cast->to);
  checked += count_of(cast->values);
}

static element wanted_at(const trial *cast, int64_t position) {
  element wanted = {0};
  encode(number_at(cast->values, position), cast->to, cast->saturate, &wanted);
  return wanted;
}

static void expect_at(const trial *cast, int64_t position, const element *wanted) {
  if (are_same(cast->to, address_at(&cast->result, position), wanted)) return;
  fail("%a became %La, and should be %La", (double)number_at(cast->values, position).real,
       number_at(&cast->result, position).real, decode(cast->to, wanted).real);
}

// OpenCL takes a fifth of a second to compile each cast, so by default it gets those to and from
// float32, which the others pass through, and one of each other kind.
static bool is_in_sample(tensa_dtype from, tensa_dtype to, bool saturate) {
  if (saturate) return from == TENSA_FLOAT32 && to == TENSA_FLOAT8_E4M3FN;
  return from == TENSA_FLOAT32 || to == TENSA_FLOAT32 ||
         (from == TENSA_FLOAT64 && to == TENSA_FLOAT16);
}

static void check_each(const tensa_tensor *values, tensa_dtype to) {
  TENSA_SCOPED tensa_tensor on_device = {0};
  require(tensa_to_device(values, device, &on_device));
  for (int saturate = 0; saturate <= 1; saturate++) {
    if (!runs_every_pair && !is_in_sample(values->dtype, to, saturate)) continue;
    trial cast = {.values = values, .to = to, .saturate = saturate};
    run_cast(&cast, &on_device);
    for (int64_t i = 0, count = count_of(values); i < count; i++) {
      element wanted = wanted_at(&cast, i);
      expect_at(&cast, i, &wanted);
    }
    tensa_release(&cast.result);
  }
}

static void check_every_code(tensa_dtype narrow) {
  int64_t count = INT64_C(1) << 8 * size_of(narrow);
  TENSA_SCOPED tensa_tensor values = new_tensor(&(tensa_shape){1, {count}}, narrow);
  for (int64_t code = 0; code < count; code++)
    memcpy(address_at(&values, code), &code, size_of(narrow));
  for (tensa_dtype to = 0; to < TENSA_STRING; to++) check_each(&values, to);
}

static double next_toward(double value, double direction, tensa_dtype dtype) {
  return dtype == TENSA_FLOAT32 ? nextafterf((float)value, (float)direction)
                                : nextafter(value, direction);
}

// Every value of `narrow` and every midpoint, with their neighbours in `wide`, in both signs.
static void check_boundaries(tensa_dtype narrow, tensa_dtype wide) {
  enum { PER_CODE = 12 };
  const ladder *steps = ladder_of(narrow);
  tensa_shape shape = {1, {PER_CODE * (int64_t)(steps->last + 1)}};
  TENSA_SCOPED tensa_tensor values = new_tensor(&shape, wide);
  int64_t filled = 0;
  for (int code = 0; code <= steps->last; code++) {
    double exact = steps->magnitudes[code];
    double midpoint = code < steps->last ? (exact + steps->magnitudes[code + 1]) / 2 : INFINITY;
    double magnitudes[PER_CODE / 2] = {
        next_toward(exact, 0, wide),    exact,    next_toward(exact, INFINITY, wide),
        next_toward(midpoint, 0, wide), midpoint, next_toward(midpoint, INFINITY, wide)};
    for (int i = 0; i < PER_CODE; i++)
      encode(real_number(i % 2 ? -magnitudes[i / 2] : magnitudes[i / 2]), wide, false,
             address_at(&values, filled++));
  }
  check_each(&values, narrow);
}

// A NaN whose payload is all in the bits that are dropped must not become an infinity.
static void check_nans(tensa_dtype narrow, tensa_dtype wide) {
  int64_t fraction_bits = tensa_dtypes[wide].precision - 1;
  uint64_t infinity = wide == TENSA_FLOAT32 ? 0x7f800000 : 0x7ff0000000000000;
  TENSA_SCOPED tensa_tensor values = new_tensor(&(tensa_shape){1, {4 * fraction_bits}}, wide);
  for (int64_t i = 0; i < 4 * fraction_bits; i++) {
    uint64_t one_bit = UINT64_C(1) << i / 4, sign = (uint64_t)(i % 2) << (8 * size_of(wide) - 1);
    uint64_t bits = sign | infinity | (i % 4 < 2 ? one_bit : 2 * one_bit - 1);
    memcpy(address_at(&values, i), &bits, size_of(wide));
  }
  check_each(&values, narrow);
}

// The values are in order and casts keep order, so where both ends of a range should give the same
// result, so should everything between. That spares the reference nearly all of the 2^32 values.
// NOLINTNEXTLINE(misc-no-recursion): each call halves the range
static void check_ordered(const trial *cast, int64_t first, int64_t last) {
  element wanted = wanted_at(cast, first), wanted_last = wanted_at(cast, last);
  size_t size = size_of(cast->to);
  if (memcmp(&wanted, &wanted_last, size) != 0) {
    check_ordered(cast, first, (first + last) / 2);
    check_ordered(cast, (first + last) / 2 + 1, last);
    return;
  }
  const char *results = address_at(&cast->result, first);
  bool are_all_alike = memcmp(results, results + size, (size_t)(last - first) * size) == 0;
  for (int64_t i = first; i <= (are_all_alike ? first : last); i++) expect_at(cast, i, &wanted);
}

static void check_every_float32(void) {
  TENSA_SCOPED tensa_tensor values = new_tensor(&(tensa_shape){1, {SWEEP_CHUNK}}, TENSA_FLOAT32);
  uint32_t *bits = tensa_host_data(&values);
  // No chunk holds both signs, and the NaNs come last in each sign.
  for (int64_t start = 0; start <= UINT32_MAX; start += SWEEP_CHUNK) {
    for (uint32_t i = 0; i < SWEEP_CHUNK; i++) bits[i] = (uint32_t)start + i;
    TENSA_SCOPED tensa_tensor on_device = {0};
    require(tensa_to_device(&values, device, &on_device));
    for (tensa_dtype to = 0; to < TENSA_STRING; to++) {
      if (size_of(to) >= sizeof(float)) continue;
      // From a float to an integer, saturating changes nothing.
      for (int saturate = 0; saturate <= (kind_of(to) == TENSA_KIND_FLOAT); saturate++) {
        trial cast = {.values = &values, .to = to, .saturate = saturate};
        run_cast(&cast, &on_device);
        check_ordered(&cast, 0, SWEEP_CHUNK - 1);
        tensa_release(&cast.result);
      }
    }
  }
}

int main(int argc, char **argv) {
  bool runs_all = argc == 3 && strcmp(argv[2], "--all") == 0;
  if (argc != 2 && !runs_all) fail("usage: narrow_floats_test DEVICE [--all]");
  require(tensa_device_named(argv[1], &device));
  runs_every_pair = runs_all || device == tensa_cpu();
  for (tensa_dtype narrow = 0; narrow < TENSA_DTYPE_COUNT; narrow++) {
    if (!ladder_of(narrow)) continue;
    check_every_code(narrow);
    for (tensa_dtype wide = TENSA_FLOAT32; wide <= TENSA_FLOAT64; wide++) {
      check_boundaries(narrow, wide);
      check_nans(narrow, wide);
    }
  }
  if (runs_all) check_every_float32();
  printf("%lld conversions passed on %s\n", (long long)checked, tensa_device_name(device));
  return EXIT_SUCCESS;
}
