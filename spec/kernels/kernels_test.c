// Checks the CPU kernels against naive loops, on seeded random views.
// Usage: kernels_test [CASES [SEED [FAMILY [FIRST]]]]
// Runs CASES cases of the family, or of "all", starting from case number FIRST. Cases from number
// 1000000 on are all larger than the caches.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "families.h"

enum { DEFAULT_CASES = 400, FIRST_LARGE_CASE = 1000000 };

static const struct {
  const char *name;
  void (*check)(int64_t budget);
} families[] = {
    {"copy", check_copy},     {"cast", check_cast},
    {"assign", check_assign}, {"elementwise", check_elementwise},
    {"fused", check_fused},   {"reduce", check_reduce},
    {"argmax", check_argmax}, {"softmax", check_softmax},
    {"resize", check_resize}, {"matmul", check_matmul},
    {"sort", check_sort},
};

// Now and then a case is large enough for threads, and in long runs, to overflow the caches.
static int64_t budget_for(int64_t number) {
  if (number % 1000 == 999 || number >= FIRST_LARGE_CASE) return between(3000000, 9000000);
  if (number % 100 == 50) return between(150000, 600000);
  if (number % 20 == 10) return between(4000, 40000);
  return between(1, one_in(3) ? 70 : 2500);
}

static void run_case(int family, int64_t seed, int64_t number) {
  seed_generator((uint64_t)seed << 40 ^ (uint64_t)family << 32 ^ (uint64_t)number);
  require(tensa_set_thread_count(1 + (number / 100 + 1) % 3));
  clear_notes();
  note("To repeat: kernels_test 1 %" PRId64 " %s %" PRId64 "\n%s, %d threads\n", seed,
       families[family].name, number, tensa_device_name(tensa_cpu()), tensa_thread_count());
  families[family].check(budget_for(number));
  if (tensa_live_bytes() != 0) fail("%" PRId64 " bytes were not released", tensa_live_bytes());
}

static int64_t whole_number(const char *text) {
  char *end = NULL;
  int64_t value = strtoll(text, &end, 10);
  if (end == text || *end || value < 0) fail("usage: kernels_test [CASES [SEED [FAMILY [FIRST]]]]");
  return value;
}

int main(int argc, char **argv) {
  int64_t cases = argc > 1 ? whole_number(argv[1]) : DEFAULT_CASES;
  int64_t seed = argc > 2 ? whole_number(argv[2]) : 1;
  const char *only = argc > 3 && strcmp(argv[3], "all") != 0 ? argv[3] : NULL;
  int64_t first = argc > 4 ? whole_number(argv[4]) : 0, passed = 0;
  print_notes_on_crash();
  for (int family = 0; family < COUNT_OF(families); family++) {
    if (only && strcmp(only, families[family].name) != 0) continue;
    for (int64_t i = 0; i < cases; i++, passed++) run_case(family, seed, first + i);
  }
  if (passed == 0) {
    for (int family = 0; family < COUNT_OF(families); family++) note("%s\n", families[family].name);
    fail("no case was run; those are the families");
  }
  printf("%" PRId64 " cases passed on %s\n", passed, tensa_device_name(tensa_cpu()));
  return EXIT_SUCCESS;
}
