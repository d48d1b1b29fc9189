#include "tensa/numerals.h"

#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOWEST_PLAIN_EXPONENT = -4, HIGHEST_PLAIN_EXPONENT = 15 };

static locale_t c_locale;
static void make_c_locale(void) { c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0); }

static locale_t plain_locale(void) {
  static pthread_once_t made = PTHREAD_ONCE_INIT;
  pthread_once(&made, make_c_locale);
  return c_locale;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static const char *after_sign(const char *text) { return text + (*text == '-' || *text == '+'); }

// Each scan_ function returns where its number ends, or NULL if there is none.
static const char *scan_integer(const char *text, const tensa_dtype_traits *traits, void *element) {
  const char *at = after_sign(text);
  uint64_t size = 0;
  if (!is_digit(*at)) return NULL;
  for (; is_digit(*at); at++)
    if (__builtin_mul_overflow(size, 10, &size) || __builtin_add_overflow(size, *at - '0', &size))
      return NULL;
  if (size > (*text == '-' ? 0 - (uint64_t)traits->lowest : traits->highest)) return NULL;
  uint64_t bits = *text == '-' ? 0 - size : size;
  memcpy(element, &bits, (size_t)traits->size);
  return at;
}

// With at most 15 digits and no exponent, both the digits and the power of ten are exact, so their
// quotient is rounded once. Most numbers in files are such, and strtod takes far longer.
static const char *scan_short_decimal(const char *text, double *out) {
  const char *at = after_sign(text);
  int64_t digits = 0, scale = 1;
  int count = 0;
  for (; is_digit(*at) && count < DBL_DIG; count++) digits = digits * 10 + (*at++ - '0');
  if (*at == '.')
    for (at++; is_digit(*at) && count < DBL_DIG; count++, scale *= 10)
      digits = digits * 10 + (*at++ - '0');
  if (count == 0 || *at != '\0') return NULL;
  *out = copysign((double)digits / (double)scale, *text == '-' ? -1 : 1);
  return at;
}

static const char *scan_real(const char *text, tensa_dtype dtype, double *out) {
  const char *quick = dtype == TENSA_FLOAT32 ? NULL : scan_short_decimal(text, out);
  if (quick) return quick;
  char *end = NULL;
  *out = dtype == TENSA_FLOAT32 ? strtof_l(text, &end, plain_locale())
                                : strtod_l(text, &end, plain_locale());
  // strtod also takes "0x1f" and "nan(any text)".
  for (const char *at = text; at < end; at++)
    if (*at == 'x' || *at == 'X' || *at == '(') return NULL;
  return end == text ? NULL : end;
}

static bool is_imaginary_unit(char c) { return c == 'i' || c == 'j'; }

// "1.5", "2i" or "1.5+2i".
static const char *scan_complex(const char *text, tensa_dtype part, tensa_scalar *out) {
  const char *at = scan_real(text, part, &out->real);
  if (at && is_imaginary_unit(*at)) {
    out->imag = out->real;
    out->real = 0;
    return at + 1;
  }
  if (!at || at == after_sign(at)) return at;
  at = scan_real(at, part, &out->imag);
  return at && is_imaginary_unit(*at) ? at + 1 : NULL;
}

static const char *scan_bool(const char *text, void *element) {
  static const char *const words[] = {"false", "true"};
  for (uint8_t value = 0; value < 2; value++) {
    if (strncasecmp_l(text, words[value], strlen(words[value]), plain_locale()) != 0) continue;
    *(uint8_t *)element = value;
    return text + strlen(words[value]);
  }
  return scan_integer(text, &tensa_dtypes[TENSA_BOOL], element);
}

static const char *scan_number(const char *text, tensa_dtype dtype, void *element) {
  const tensa_dtype_traits *traits = &tensa_dtypes[dtype];
  if (traits->kind == TENSA_KIND_BOOL) return scan_bool(text, element);
  if (traits->kind == TENSA_KIND_INTEGER) return scan_integer(text, traits, element);
  tensa_scalar value = {.kind = traits->kind};
  const char *end = traits->kind == TENSA_KIND_COMPLEX ? scan_complex(text, traits->part, &value)
                                                       : scan_real(text, dtype, &value.real);
  return end && tensa_scalar_store(value, dtype, element) == TENSA_OK ? end : NULL;
}

bool tensa_parse_number(const char *text, size_t length, tensa_dtype dtype, void *element) {
  const char *at = text;
  while (is_space(*at)) at++;
  at = scan_number(at, dtype, element);
  while (at && is_space(*at)) at++;
  return at == text + length;
}

// Leaves "%e" of the value in `out`, with as few digits as read back the same.
static void find_digits(double value, tensa_dtype dtype, tensa_numeral *out) {
  // Any fewer digits that suffice for a normal number show as zeros at the end of these.
  int digits = dtype == TENSA_FLOAT64 && fabs(value) >= DBL_MIN   ? DBL_DIG
               : dtype == TENSA_FLOAT32 && fabs(value) >= FLT_MIN ? FLT_DIG
                                                                  : 1;
  locale_t previous = uselocale(plain_locale());
  for (bool is_enough = false; !is_enough; digits++) {
    uint64_t read = 0;
    out->length = (size_t)snprintf(out->text, sizeof out->text, "%.*e", digits - 1, value);
    tensa_parse_number(out->text, out->length, dtype, &read);
    is_enough = digits == DBL_DECIMAL_DIG || tensa_scalar_load(dtype, &read).real == value;
  }
  uselocale(previous);
}

static void append(tensa_numeral *out, const char *text, size_t length) {
  memcpy(out->text + out->length, text, length);
  out->length += length;
}

static void append_size(tensa_numeral *out, double size, tensa_dtype dtype) {
  if (!isfinite(size)) {
    append(out, isnan(size) ? "nan" : "inf", 3);
    return;
  }
  tensa_numeral scientific;
  find_digits(size, dtype, &scientific);
  const char *suffix = strchr(scientific.text, 'e');
  char digits[DBL_DECIMAL_DIG] = {0};
  long count = 0, exponent = strtol(suffix + 1, NULL, 10);
  for (const char *at = scientific.text; at < suffix; at++)
    if (is_digit(*at)) digits[count++] = *at;
  while (count > 1 && digits[count - 1] == '0') count--;
  bool is_plain = exponent >= LOWEST_PLAIN_EXPONENT && exponent <= HIGHEST_PLAIN_EXPONENT;
  // Places count from the first significant digit. A plain number has a digit on each side.
  long point = is_plain ? exponent + 1 : 1, end = is_plain && count <= point ? point + 1 : count;
  for (long place = point > 0 ? 0 : point - 1; place < end; place++) {
    if (place == point) append(out, ".", 1);
    append(out, place >= 0 && place < count ? &digits[place] : "0", 1);
  }
  if (!is_plain) append(out, suffix, strlen(suffix));
}

static void append_real(tensa_numeral *out, double value, tensa_dtype dtype, const char *plus) {
  const char *sign = signbit(value) && !isnan(value) ? "-" : plus;
  append(out, sign, strlen(sign));
  append_size(out, fabs(value), dtype);
}

tensa_numeral tensa_spell_number(tensa_dtype dtype, const void *element) {
  tensa_scalar value = tensa_scalar_load(dtype, element);
  tensa_numeral out = {0};
  if (value.kind == TENSA_KIND_BOOL) {
    const char *word = value.integer ? "true" : "false";
    append(&out, word, strlen(word));
  } else if (value.kind == TENSA_KIND_INTEGER) {
    out.length = (size_t)snprintf(out.text, sizeof out.text,
                                  dtype == TENSA_UINT64 ? "%" PRIu64 : "%" PRId64, value.integer);
  } else {
    append_real(&out, value.real, tensa_dtypes[dtype].part, "");
  }
  if (value.kind == TENSA_KIND_COMPLEX) {
    append_real(&out, value.imag, tensa_dtypes[dtype].part, "+");
    append(&out, "i", 1);
  }
  return out;
}
