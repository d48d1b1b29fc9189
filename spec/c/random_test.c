// Checks tensa's random streams against Random123's Philox4x32-10.
// Usage: random_test DEVICE
#include <Random123/philox.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tensa/copy.h"
#include "tensa/random.h"

enum { COUNT = 1001 };

static const tensa_shape shape = {1, {COUNT}};

static void require(tensa_status status) {
  if (status == TENSA_OK) return;
  fprintf(stderr, "%s\n", tensa_last_error());
  exit(EXIT_FAILURE);
}

// Reads the block of 128 bits as a fraction, and scales it by `span`, which may be 2^64.
static uint64_t expected_below(const tensa_generator *start, int index, unsigned __int128 span) {
  uint64_t counter = start->drawn + (uint64_t)index;
  philox4x32_ctr_t place = {{(uint32_t)counter, (uint32_t)(counter >> 32), 0, 0}};
  philox4x32_key_t key = {{(uint32_t)start->seed, (uint32_t)(start->seed >> 32)}};
  philox4x32_ctr_t block = philox4x32_R(10, place, key);
  unsigned __int128 carried = 0;
  for (int word = 3; word >= 0; word--) carried = (carried + block.v[word] * span) >> 32;
  return (uint64_t)carried;
}

static tensa_scalar element(const tensa_tensor *tensor, int index) {
  tensa_scalar value;
  require(tensa_get(tensor, tensor->offset + index, &value));
  return value;
}

static void expect(bool holds, const char *what, const tensa_generator *start, int index) {
  if (holds) return;
  fprintf(stderr, "%s: number %" PRIu64 " + %d of seed %" PRIu64 " is wrong\n", what, start->drawn,
          index, start->seed);
  exit(EXIT_FAILURE);
}

static void check_integers(tensa_generator *generator, int64_t low, int64_t high,
                           tensa_device *device) {
  const tensa_generator start = *generator;
  TENSA_SCOPED tensa_tensor drawn = {0};
  require(tensa_random_integers(generator, low, high, &shape, TENSA_INT64, device, &drawn));
  for (int i = 0; i < COUNT; i++) {
    uint64_t offset = (uint64_t)element(&drawn, i).integer - (uint64_t)low;
    expect(offset == expected_below(&start, i, (__int128)high - low + 1), "integers", &start, i);
  }
  expect(generator->drawn == start.drawn + COUNT, "the next counter", &start, COUNT);
}

static void check_uniform(tensa_generator *generator, tensa_dtype dtype, int bits,
                          tensa_device *device) {
  const tensa_generator start = *generator;
  const uint64_t span = UINT64_C(1) << bits;
  TENSA_SCOPED tensa_tensor drawn = {0};
  require(tensa_random_uniform(generator, &shape, dtype, device, &drawn));
  for (int i = 0; i < COUNT; i++)
    expect(element(&drawn, i).real == (double)expected_below(&start, i, span) / (double)span,
           "uniform", &start, i);
}

int main(int argc, char **argv) {
  tensa_device *device = NULL;
  require(tensa_device_named(argc > 1 ? argv[1] : "cpu", &device));
  // The last one crosses into the counter's second word.
  tensa_generator generators[] = {{0, 0}, {42, 0}, {0xfedcba9876543210, UINT32_MAX - 500}};
  for (size_t i = 0; i < sizeof generators / sizeof *generators; i++) {
    check_integers(&generators[i], INT64_MIN, INT64_MAX, device);
    check_integers(&generators[i], -3, 3, device);
    check_integers(&generators[i], -5, INT64_MAX - 12345, device);
    check_uniform(&generators[i], TENSA_FLOAT32, 24, device);
    check_uniform(&generators[i], TENSA_FLOAT64, 53, device);
    check_uniform(&generators[i], TENSA_FLOAT16, 11, device);
  }
  return EXIT_SUCCESS;
}
