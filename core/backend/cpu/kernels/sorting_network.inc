// A bitonic network for a few vectors of T. The sorted order runs down each lane before it moves to
// the next, so that most steps compare whole vectors and need no shuffle.

#ifdef __AVX2__
typedef T VECTOR __attribute__((vector_size(32), aligned(sizeof(T)), may_alias));
enum { LANES = 32 / sizeof(T) };

SPECIALISED VECTOR F(lane_numbers)(void) {
  static const T numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
  return *(const VECTOR *)numbers;
}

SPECIALISED VECTOR F(choose)(VECTOR mask, VECTOR a, VECTOR b) {
  return (VECTOR)_mm256_blendv_epi8((__m256i)b, (__m256i)a, (__m256i)mask);
}

// Lanes past the end hold the highest value, and so stay last.
SPECIALISED VECTOR F(load_padded)(const T *in, int64_t at, int64_t count) {
  VECTOR inside = F(lane_numbers)() + (T)at < (T)count;
  return (VECTOR)_mm256_maskload_epi32((const int *)(in + at), (__m256i)inside) |
         (~inside & HIGHEST);
}

SPECIALISED void F(exchange)(VECTOR *low, VECTOR *high) {
  VECTOR a = *low, b = *high;
  if (sizeof(T) == 4) {
    *low = (VECTOR)_mm256_min_epi32((__m256i)a, (__m256i)b);
    *high = (VECTOR)_mm256_max_epi32((__m256i)a, (__m256i)b);
  } else {
    VECTOR change = (a ^ b) & (a > b);
    *low = a ^ change;
    *high = b ^ change;
  }
}

// Lane i of `a` meets lane i ^ flipped of `b`, and the lower of the two lanes gets the lower value.
SPECIALISED void F(exchange_lanes)(VECTOR *a, VECTOR *b, int flipped) {
  VECTOR own = *a, other = (VECTOR)flip_places((__m256i)*b, flipped * (int)sizeof(T));
  VECTOR swaps = (own > other) ^ (F(lane_numbers)() > (F(lane_numbers)() ^ flipped));
  *b = (VECTOR)flip_places((__m256i)F(choose)(swaps, own, other), flipped * (int)sizeof(T));
  *a = F(choose)(swaps, other, own);
}

// Alternates the elements of the two halves of the list.
SPECIALISED void F(riffle)(VECTOR *v, int count) {
  __m256i before[NETWORK_VECTORS];
  UNROLLED for (int i = 0; i < count; i++) before[i] = (__m256i)v[i];
  UNROLLED for (int i = 0; i < count; i += 2) {
    __m256i a = before[i / 2], b = before[(i + count) / 2];
    __m256i low = sizeof(T) == 4 ? _mm256_unpacklo_epi32(a, b) : _mm256_unpacklo_epi64(a, b);
    __m256i high = sizeof(T) == 4 ? _mm256_unpackhi_epi32(a, b) : _mm256_unpackhi_epi64(a, b);
    v[i] = (VECTOR)_mm256_permute2x128_si256(low, high, 0x20);
    v[i + 1] = (VECTOR)_mm256_permute2x128_si256(low, high, 0x31);
  }
}
#else
typedef T VECTOR;
enum { LANES = 1 };

SPECIALISED T F(load_padded)(const T *in, int64_t at, int64_t count) {
  return at < count ? in[at] : HIGHEST;
}

SPECIALISED void F(exchange)(T *low, T *high) {
  T a = *low, b = *high;
  *low = a < b ? a : b;
  *high = a < b ? b : a;
}
#endif

// Vector i meets vector i ^ flipped.
SPECIALISED void F(exchange_vectors)(VECTOR *v, int count, int flipped) {
  UNROLLED for (int i = 0; i < count; i++) {
    if (i < (i ^ flipped)) F(exchange)(&v[i], &v[i ^ flipped]);
  }
}

// The last steps of a merge, in groups of 2^levels vectors.
SPECIALISED void F(finish_merge)(VECTOR *v, int count, int levels) {
  UNROLLED for (int level = levels - 1; level >= 0; level--) {
    F(exchange_vectors)(v, count, 1 << level);
  }
}

// Each merge starts by comparing one sorted run with the mirror image of the next.
SPECIALISED void F(run_network)(T *out, const T *in, int64_t length, int levels) {
  const int count = 1 << levels;
  VECTOR v[NETWORK_VECTORS], sorted[NETWORK_VECTORS];
  UNROLLED for (int64_t i = 0; i < count; i++) {
    v[i] = i < count / 2 ? ((const VECTOR *)in)[i] : F(load_padded)(in, i * LANES, length);
  }
  UNROLLED for (int level = 0; level < levels; level++) {
    F(exchange_vectors)(v, count, (2 << level) - 1);
    F(finish_merge)(v, count, level);
  }
#ifdef __AVX2__
  UNROLLED for (int level = 0; level < __builtin_ctz(LANES); level++) {
    UNROLLED for (int i = 0; i < (count + 1) / 2; i++) {
      F(exchange_lanes)(&v[i], &v[count - 1 - i], (2 << level) - 1);
    }
    UNROLLED for (int lower = level - 1; lower >= 0; lower--) {
      UNROLLED for (int i = 0; i < count; i++) F(exchange_lanes)(&v[i], &v[i], 1 << lower);
    }
    F(finish_merge)(v, count, levels);
  }
  UNROLLED for (int level = 0; level < levels; level++) F(riffle)(v, count);
#endif
  UNROLLED for (int i = 0; i < count; i++) sorted[i] = v[i];
  memcpy(out, sorted, (size_t)length * sizeof(T));
}

// `out` may be `in`. Inlined, its vectors would take room in every level of a recursion.
__attribute__((noinline)) static void F(sort_few)(T *out, const T *in, int64_t length) {
  switch (length <= LANES ? 0 : bit_length((uint64_t)(length - 1) / LANES)) {
    case 0: F(run_network)(out, in, length, 0); break;
    case 1: F(run_network)(out, in, length, 1); break;
    case 2: F(run_network)(out, in, length, 2); break;
    case 3: F(run_network)(out, in, length, 3); break;
    default: F(run_network)(out, in, length, NETWORK_LEVELS);
  }
}
