// A parser for what Python allows between the brackets of x[...], short of expressions.
#include <string.h>

#include "tensa/index.h"

typedef struct {
  const char *start, *at, *end;
} scanner;

static bool at_end(scanner *text) {
  while (text->at < text->end && (*text->at == ' ' || (*text->at >= '\t' && *text->at <= '\r')))
    text->at++;
  return text->at == text->end;
}

static bool accept(scanner *text, const char *token) {
  size_t length = strlen(token);
  if (at_end(text) || (size_t)(text->end - text->at) < length) return false;
  if (memcmp(text->at, token, length) != 0) return false;
  text->at += length;
  return true;
}

static bool accept_none(scanner *text) {
  static const char *const spellings[] = {"None", "np.newaxis", "numpy.newaxis", "tf.newaxis"};
  for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
    if (accept(text, spellings[i])) return true;
  return false;
}

static bool is_digit(const char *at, const char *end) {
  return at < end && *at >= '0' && *at <= '9';
}

// Python's integers are unbounded. Saturating gives the same slices, since bounds are pulled in.
static bool accept_integer(scanner *text, int64_t *out) {
  const char *start = text->at;
  int64_t sign = accept(text, "-") ? -1 : 1, value = 0;
  if (sign > 0) accept(text, "+");
  if (at_end(text) || !is_digit(text->at, text->end)) {
    text->at = start;
    return false;
  }
  while (is_digit(text->at, text->end)) {
    int digit = *text->at++ - '0';
    if (__builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, sign * digit, &value))
      value = sign > 0 ? INT64_MAX : INT64_MIN;
    if (text->at < text->end && *text->at == '_' && is_digit(text->at + 1, text->end)) text->at++;
  }
  *out = value;
  return true;
}

static bool accept_bound(scanner *text, int64_t *out) {
  return !accept_none(text) && accept_integer(text, out);
}

static bool accept_entry(scanner *text, tensa_index_entry *entry) {
  *entry = (tensa_index_entry){.kind = TENSA_ENTRY_ELLIPSIS, .step = 1};
  if (accept(text, "...") || accept(text, "Ellipsis")) return true;
  bool is_none = accept_none(text);
  entry->has_first = !is_none && accept_integer(text, &entry->first);
  if (!accept(text, ":")) {
    entry->kind = is_none ? TENSA_ENTRY_NEW_AXIS : TENSA_ENTRY_POSITION;
    return is_none || entry->has_first;
  }
  entry->kind = TENSA_ENTRY_RANGE;
  entry->has_last = accept_bound(text, &entry->last);
  if (accept(text, ":")) accept_bound(text, &entry->step);
  return true;
}

static tensa_status reject_at(scanner *text, const char *expected) {
  at_end(text);
  int shown = text->end - text->start > 200 ? 200 : (int)(text->end - text->start);
  return TENSA_REJECT("expected %s at character %td of \"%.*s\"", expected,
                      text->at - text->start + 1, shown, text->start);
}

tensa_status tensa_parse_python_index(const char *text, size_t length, tensa_index *out) {
  scanner rest = {text, text, text + length};
  out->origin = TENSA_FROM_ZERO;
  out->count = 0;
  if (accept(&rest, "()")) return at_end(&rest) ? TENSA_OK : reject_at(&rest, "nothing more");
  while (!at_end(&rest)) {
    if (out->count == TENSA_MAX_INDEX_ENTRIES)
      return TENSA_REJECT("an index has at most %d entries", TENSA_MAX_INDEX_ENTRIES);
    if (!accept_entry(&rest, &out->entries[out->count++]))
      return reject_at(&rest, "an integer, a slice, None or ...");
    if (!accept(&rest, ",") && !at_end(&rest)) return reject_at(&rest, "a comma");
  }
  return TENSA_OK;
}
