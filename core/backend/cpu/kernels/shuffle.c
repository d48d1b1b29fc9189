// Packs groups of nearby elements with byte shuffles.
#include "backend/cpu/kernels/bytes.h"
#include "formulas/suffix.h"

#ifdef HAS_BYTE_SHUFFLE
#ifdef __AVX2__
// Two groups fill whole 32-byte vectors. Returns how many groups that covered.
SPECIALISED int64_t shuffle_pairs(char *out, const char *in, const shuffle_pattern *pattern,
                                  int64_t groups, int vectors, int windows) {
  const int64_t advance = pattern->advance;
  int64_t starts[MAX_VECTORS][MAX_WINDOWS];
  __m256i picks[MAX_VECTORS][MAX_WINDOWS];
  for (int v = 0; v < vectors; v++)
    for (int w = 0; w < windows; w++) {
      starts[v][w] = pattern->vectors[v].window_start[w];
      picks[v][w] = _mm256_set_m128i(load_bytes(pattern->vectors[(2 * v + 1) % vectors].picks[w]),
                                     load_bytes(pattern->vectors[2 * v % vectors].picks[w]));
    }
  for (int64_t left = groups / 2; left > 0; left--, in += 2 * advance)
    for (int low = 0, high = 1; low < 2 * vectors; low += 2, high += 2, out += sizeof(__m256i)) {
      __m256i packed = {0};
      for (int w = 0; w < windows; w++) {
        __m256i pair =
            _mm256_set_m128i(load_bytes(in + high / vectors * advance + starts[high % vectors][w]),
                             load_bytes(in + low / vectors * advance + starts[low % vectors][w]));
        packed |= _mm256_shuffle_epi8(pair, picks[low / 2][w]);
      }
      _mm256_storeu_si256((__m256i *)out, packed);
    }
  return groups - groups % 2;
}
#endif

SPECIALISED void shuffle_groups(char *restrict out, const char *in,
                                const shuffle_pattern *restrict pattern, int64_t groups,
                                int vectors, int windows) {
  int64_t group = 0;
#ifdef __AVX2__
  if (vectors == 1 || vectors == 3)
    group = shuffle_pairs(out, in, pattern, groups, vectors, windows);
#endif
  for (; group < groups; group++)
    for (int v = 0; v < vectors; v++) {
      const vector_pattern *vector = &pattern->vectors[v];
      byte_vector packed = {0};
      for (int w = 0; w < windows; w++)
        packed |= pick_bytes(load_bytes(in + group * pattern->advance + vector->window_start[w]),
                             load_bytes(vector->picks[w]));
      store_bytes(out + (group * vectors + v) * VECTOR_BYTES, packed);
    }
}

SPECIALISED void shuffle_vectors(char *out, const char *in, const shuffle_pattern *pattern,
                                 int64_t groups, int vectors) {
  switch (pattern->window_count) {
    case 1: shuffle_groups(out, in, pattern, groups, vectors, 1); break;
    case 2: shuffle_groups(out, in, pattern, groups, vectors, 2); break;
    case 3: shuffle_groups(out, in, pattern, groups, vectors, 3); break;
    case 4: shuffle_groups(out, in, pattern, groups, vectors, 4); break;
    default: shuffle_groups(out, in, pattern, groups, vectors, pattern->window_count);
  }
}

static void shuffle(char *out, const char *in, const shuffle_pattern *pattern, int64_t groups) {
  switch (pattern->vector_count) {
    case 1: shuffle_vectors(out, in, pattern, groups, 1); break;
    case 3: shuffle_vectors(out, in, pattern, groups, 3); break;
    default: shuffle_vectors(out, in, pattern, groups, pattern->vector_count);
  }
}
#endif

void SUFFIXED(install_shuffle, INSTRUCTION_SET)(kernel_table *table) {
#ifdef HAS_BYTE_SHUFFLE
  table->shuffle = shuffle;
#else
  (void)table;
#endif
}
