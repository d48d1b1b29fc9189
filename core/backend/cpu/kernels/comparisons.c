// Comparisons of 32 and 64-bit elements. Compilers spend most of such a loop on narrowing the
// results to bytes, which saturating packs do in a few steps.
#include "backend/cpu/kernels/kernels.h"
#include "formulas/suffix.h"

#ifdef __AVX2__
#include <immintrin.h>

enum { BATCH = sizeof(__m256i) }; // elements, whose results fill a vector

// Each mask has a lane of all ones or all zeros for each element of `size` bytes.
SPECIALISED void store_masks(uint8_t *out, __m256i *masks, int size) {
  for (int64_t i = 0; size == 8 && i < 4; i++)
    masks[i] = _mm256_permute4x64_epi64(_mm256_packs_epi32(masks[2 * i], masks[2 * i + 1]), 0xd8);
  __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(masks[0], masks[1]),
                                     _mm256_packs_epi32(masks[2], masks[3]));
  // Packing works within each half of a vector; this restores the order.
  bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
  _mm256_storeu_si256((__m256i *)out, _mm256_abs_epi8(bytes));
}

// `b` has one element for each of `a`, or with `is_one`, a single one.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and operators
// clang-format off
#define COMPARISON(name, T, relation, is_one) \
  static void name(void *results, const void *const *in, int64_t count) { \
    typedef T vector __attribute__((vector_size(BATCH), aligned(1), may_alias)); \
    const T *a = in[0], *b = in[1], one = is_one ? *b : 0; \
    uint8_t *out = results; \
    int64_t at = 0; \
    for (; at + BATCH <= count; at += BATCH) { \
      __m256i masks[sizeof(T)]; \
      UNROLLED for (size_t i = 0; i < sizeof(T); i++) { \
        vector x = ((const vector *)(a + at))[i]; \
        masks[i] = (__m256i)(is_one ? x relation one : x relation ((const vector *)(b + at))[i]); \
      } \
      store_masks(out + at, masks, sizeof(T)); \
    } \
    for (; at < count; at++) out[at] = a[at] relation (is_one ? one : b[at]); \
  }

#define RELATIONS(X, ID, T) \
  X(ID, T, EQ, ==) X(ID, T, NE, !=) X(ID, T, LT, <) X(ID, T, LE, <=) X(ID, T, GT, >) X(ID, T, GE, >=)
#define COMPARISONS(X) \
  RELATIONS(X, FLOAT32, float) RELATIONS(X, INT32, int32_t) \
  RELATIONS(X, FLOAT64, double) RELATIONS(X, INT64, int64_t)

#define DEFINE(ID, T, OP, relation) \
  COMPARISON(OP##_##T, T, relation, false) COMPARISON(OP##_##T##_one, T, relation, true)
#define INSTALL(ID, T, OP, relation) \
  table->apply[TENSA_OP_##OP][TENSA_##ID] = OP##_##T; \
  table->apply_one[TENSA_OP_##OP][TENSA_##ID] = OP##_##T##_one;
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

COMPARISONS(DEFINE)
#else
#define COMPARISONS(X)
#endif

void SUFFIXED(install_comparisons, INSTRUCTION_SET)(kernel_table *table) {
  (void)table;
  COMPARISONS(INSTALL)
}
