// Sorts int32 and int64 without a branch on their values. Without AVX2, a vector is one integer.
#include <string.h>

#include "backend/cpu/kernels/kernels.h"
#include "base/integers.h"
#include "formulas/suffix.h"

enum { NETWORK_LEVELS = 4, NETWORK_VECTORS = 1 << NETWORK_LEVELS };

#ifdef __AVX2__
#include <immintrin.h>

// For each set of 32-bit lanes, the order of lanes that puts that set last.
static uint8_t set_last[256][8];

static void list_lane_orders(void) {
  for (unsigned set = 0; set < 256; set++)
    for (int is_member = 0, at = 0; is_member < 2; is_member++)
      for (int lane = 0; lane < 8; lane++)
        if (has_bit(set, lane) == is_member) set_last[set][at++] = (uint8_t)lane;
}

// Moves each byte to the place whose number differs from its own in the bits of `flipped`.
SPECIALISED __m256i flip_places(__m256i bytes, int flipped) {
  const __v32qi places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
                          0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  if (flipped & 16) bytes = _mm256_permute2x128_si256(bytes, bytes, 1);
  if (flipped & 15) bytes = _mm256_shuffle_epi8(bytes, (__m256i)(places ^ (char)(flipped & 15)));
  return bytes;
}
#endif

#define T int32_t
#define DTYPE int32
#define HIGHEST INT32_MAX
#include "backend/cpu/kernels/quicksort.inc"

#define T int64_t
#define DTYPE int64
#define HIGHEST INT64_MAX
#include "backend/cpu/kernels/quicksort.inc"

void SUFFIXED(install_quicksort, INSTRUCTION_SET)(kernel_table *table) {
#ifdef __AVX2__
  list_lane_orders();
#endif
  table->sort_int32 = sort_int32;
  table->sort_int64 = sort_int64;
}
