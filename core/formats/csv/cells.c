#include "formats/csv/cells.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "tensa/numerals.h"

enum {
  LONGEST_NUMBER = 255,
  SHORTEST_PHONE_NUMBER = 7, // digits after a plus
  LONGEST_WORD = 15,
};

static const int64_t LARGEST_EXACT = INT64_C(1) << DBL_MANT_DIG;

// A cell as tensa_parse_number takes it.
typedef struct {
  size_t length;
  char text[LONGEST_NUMBER + 1];
} number_text;

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_space(char c) { return c == ' ' || c == '\t'; }

static size_t count_digits(const char *text) {
  size_t count = 0;
  while (is_digit(text[count])) count++;
  return count;
}

static size_t sign_bytes(const char *text) { return *text == '-' || *text == '+'; }

// Turns 1.234,5 into 1234.5. Fails on a point that does not group thousands.
static bool replace_comma(number_text *number) {
  char *from = number->text + sign_bytes(number->text);
  size_t leading = count_digits(from);
  bool may_group = leading >= 1 && leading <= 3 && *from != '0';
  char *to = from += leading;
  for (; may_group && *from == '.' && count_digits(from + 1) == 3; from += 4, to += 3)
    memmove(to, from + 1, 3);
  if (strchr(from, '.')) return false;
  if (*from == ',') *from = '.';
  memmove(to, from, strlen(from) + 1);
  number->length -= (size_t)(from - to);
  return true;
}

static bool copy_number(const csv_cell *cell, char decimal, number_text *out) {
  const char *first = cell->bytes, *end = first + cell->length;
  while (first < end && is_space(*first)) first++;
  while (first < end && is_space(end[-1])) end--;
  out->length = (size_t)(end - first);
  if (out->length > LONGEST_NUMBER) return false;
  memcpy(out->text, first, out->length);
  out->text[out->length] = '\0';
  return decimal == '.' || replace_comma(out);
}

static int integer_kind(const number_text *number, size_t digits) {
  int64_t value = 0;
  if (number->text[0] == '+' && digits >= SHORTEST_PHONE_NUMBER) return CELL_TEXT;
  if (digits <= DBL_DIG) return CELL_INTEGER;
  if (!tensa_parse_number(number->text, number->length, TENSA_INT64, &value)) return CELL_TEXT;
  return value >= -LARGEST_EXACT && value <= LARGEST_EXACT ? CELL_INTEGER : CELL_LONG_INTEGER;
}

int cell_kind(const csv_cell *cell, char decimal) {
  number_text number;
  if (!copy_number(cell, decimal, &number)) return CELL_TEXT;
  if (number.length == 0) return 0;
  const char *first = number.text + sign_bytes(number.text), *end = number.text + number.length;
  size_t digits = count_digits(first);
  if (digits > 1 && *first == '0') return CELL_TEXT;
  if (digits > 0 && first + digits == end) return integer_kind(&number, digits);
  if (digits > 0 && first[digits] == '.' &&
      first + digits + 1 + count_digits(first + digits + 1) == end)
    return CELL_DECIMAL;
  double value = 0;
  if (strpbrk(first, "\r\n") || *number.text == '\n' ||
      !tensa_parse_number(number.text, number.length, TENSA_FLOAT64, &value))
    return CELL_TEXT;
  return isinf(value) && strpbrk(first, "eE") ? CELL_TEXT : CELL_DECIMAL; // as is the id 12e4567
}

void cell_store_number(const csv_cell *cell, char decimal, tensa_dtype dtype, void *element) {
  number_text number;
  if (copy_number(cell, decimal, &number) && number.length > 0)
    tensa_parse_number(number.text, number.length, dtype, element);
  else if (dtype == TENSA_FLOAT64)
    *(double *)element = NAN;
}

tensa_status cell_store_text(const csv_cell *cell, tensa_string *element) {
  char *text = cell->bytes;
  if (!cell->is_quoted) return tensa_string_store(element, text, cell->length);
  size_t length = 0;
  for (size_t at = 0; at < cell->length; at++) {
    text[length++] = text[at];
    at += text[at] == '"';
  }
  bool is_guarded = length > 0 && *text == '\'' && needs_guard(text, length);
  return tensa_string_store(element, text + is_guarded, length - is_guarded);
}

static bool is_letter(char c) { return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c & 0x80); }

// `words` has a space on each side of every word, in lower case.
static bool is_among(const char *word, size_t length, const char *words) {
  char spaced[LONGEST_WORD + 3] = " ";
  if (length > LONGEST_WORD) return false;
  for (size_t at = 0; at < length; at++)
    spaced[at + 1] = (char)(word[at] & 0x80 ? word[at] : word[at] | 0x20);
  spaced[length + 1] = ' ';
  return strstr(words, spaced) != NULL;
}

// Digits and punctuation may be a number, a date or a time, even among a few words: SEPT2 is one.
static bool may_be_value(const char *text, const char *end) {
  static const char alone[] = " true false nan inf infinity ";
  static const char with_digits[] =
      " e t a p am pm € £ ¥ jan january feb february mar march apr april may jun june jul july aug"
      " august sep sept september oct october nov november dec december ";
  bool has_digit = false;
  for (const char *at = text; at < end;) {
    const char *word = at;
    while (at < end && is_letter(*at)) at++;
    size_t length = (size_t)(at - word);
    if (length == 0)
      has_digit |= is_digit(*at++);
    else if (!is_among(word, length, with_digits))
      return word == text && at == end && is_among(word, length, alone);
  }
  return has_digit;
}

bool needs_guard(const char *text, size_t length) {
  const char *end = text + length;
  while (text < end && *text == '\'') text++;
  while (text < end && *text == ' ') text++;
  while (text < end && is_space(end[-1])) end--;
  return text < end && (strchr("=+-@\t\n\v\f\r", *text) || may_be_value(text, end));
}
