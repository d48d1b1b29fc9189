// The key_kernels for elements as wide as the signed type T, whose largest value is HIGHEST.

// A float's magnitude bits order like its magnitude. Both zeros get one key, and so do all NaNs.
SPECIALISED T F(key_of)(T bits, key_format format) {
  T size = bits & HIGHEST, infinity = (T)format.infinity, signed_size = bits < 0 ? (T)-size : size;
  T float_key = size > infinity ? HIGHEST : signed_size;
  return (format.infinity ? float_key : bits) ^ (T)format.flipped;
}

// NOLINTBEGIN(bugprone-signed-char-misuse): a wider key is meant to keep the sign.
static bool F(encode)(void *out, const void *in, int64_t count, key_format format) {
  const T *values = in;
  KEY *keys = out;
  T lost = 0;
  if (!format.infinity) {
    EACH_ELEMENT keys[i] = F(key_of)(values[i], format);
    return false;
  }
  for (int64_t i = 0; i < count; i++) {
    lost |= (T)(-(values[i] == ~HIGHEST) | -((values[i] & HIGHEST) > (T)format.infinity));
    keys[i] = F(key_of)(values[i], format);
  }
  return lost;
}

static void F(encode_wide)(int64_t *keys, const void *in, int64_t count, key_format format) {
  const T *values = in;
  for (int64_t i = 0; i < count; i++) keys[i] = F(key_of)(values[i], format);
}
// NOLINTEND(bugprone-signed-char-misuse)

static void F(decode)(void *out, const void *in, int64_t count, key_format format) {
  const KEY *keys = in;
  T *values = out, is_float = format.infinity ? -1 : 0;
  EACH_ELEMENT {
    T key = (T)(keys[i] ^ format.flipped), negates = key < 0 ? is_float : 0;
    values[i] = (T)((key ^ (negates & HIGHEST)) - negates);
  }
}

// How many of the sorted elements have a key below `key`, or at most that if `inclusive`.
SPECIALISED int64_t F(count_before)(const T *sorted, int64_t count, T key, bool inclusive,
                                    key_format format) {
  int64_t before = 0;
  for (int64_t half = 0; count > 0; count -= half) {
    half = (count + 1) / 2;
    T middle = F(key_of)(sorted[before + half - 1], format);
    before += half & -(int64_t)(inclusive ? middle <= key : middle < key);
  }
  return before;
}

SPECIALISED void F(restore_kind)(T *sorted, const T *values, int64_t count, bool nans,
                                 key_format format) {
  T key = F(key_of)(nans ? HIGHEST : 0, format);
  int64_t at = F(count_before)(sorted, count, key, false, format);
  for (int64_t end = F(count_before)(sorted, count, key, true, format); at < end; values++) {
    T size = *values & HIGHEST;
    sorted[at] = *values;
    at += nans ? size > (T)format.infinity : size == 0;
  }
}

static void F(restore)(void *out, const void *in, int64_t count, key_format format) {
  const T *sorted = out;
  F(restore_kind)(out, in, count, false, format);
  if (sorted[0] == HIGHEST || sorted[count - 1] == HIGHEST)
    F(restore_kind)(out, in, count, true, format);
}

static line_trend F(trend)(const void *in, int64_t length, key_format format) {
  const T *values = in;
  T seen = 0;
  for (int64_t at = 1, count = 32; at < length && seen != UNORDERED; at += count, count *= 2)
    for (int64_t i = at, end = smaller(at + count, length); i < end; i++)
      seen |= F(key_of)(values[i], format) < F(key_of)(values[i - 1], format) ? REVERSED : IN_ORDER;
  return (line_trend)seen;
}

static const key_kernels F(kernels) = {F(encode), F(encode_wide), F(decode), F(restore), F(trend)};

#undef T
#undef DTYPE
#undef HIGHEST
#undef KEY
