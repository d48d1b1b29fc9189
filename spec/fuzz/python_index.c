// Takes the text of tensa.py. The oracle splits it at commas and colons, matches each part with a
// regular expression, and reads numbers with strtoll, which saturates too.
#include <ctype.h>
#include <regex.h>

#include "fuzz.h"
#include "tensa/index.h"

#define SPACE "[ \t\n\v\f\r]*"
#define WHOLE(pattern) "^" SPACE "(" pattern ")" SPACE "$"

typedef enum { BLANK, INTEGER, NONE, DOTS, EMPTY_TUPLE, OTHER } token;

static token classify(const char *text) {
  static const char *const patterns[OTHER] = {
      [BLANK] = "^" SPACE "$",
      [INTEGER] = WHOLE("([-+]" SPACE ")?[0-9]+(_[0-9]+)*"),
      [NONE] = WHOLE("None|(np|numpy|tf)\\.newaxis"),
      [DOTS] = WHOLE("\\.\\.\\.|Ellipsis"),
      [EMPTY_TUPLE] = WHOLE("\\(\\)"),
  };
  static regex_t compiled[OTHER];
  static int ready;
  for (; ready < OTHER; ready++)
    assert(regcomp(&compiled[ready], patterns[ready], REG_EXTENDED | REG_NOSUB) == 0);
  token kind = BLANK;
  while (kind < OTHER && regexec(&compiled[kind], text, 0, NULL, 0) != 0) kind++;
  return kind;
}

static int64_t read_integer(char *text) {
  char *to = text;
  for (const char *from = text; *from; from++)
    if (isdigit(*from) || *from == '-') *to++ = *from;
  *to = '\0';
  return strtoll(text, NULL, 10);
}

static bool expect_entry(char *text, tensa_index_entry *out) {
  *out = (tensa_index_entry){.kind = TENSA_ENTRY_RANGE, .step = 1};
  if (!strchr(text, ':')) {
    token kind = classify(text);
    out->has_first = kind == INTEGER;
    if (kind == INTEGER) out->first = read_integer(text);
    out->kind = kind == INTEGER ? TENSA_ENTRY_POSITION
                : kind == NONE  ? TENSA_ENTRY_NEW_AXIS
                                : TENSA_ENTRY_ELLIPSIS;
    return kind == INTEGER || kind == NONE || kind == DOTS;
  }
  bool has_step = false;
  bool *given[] = {&out->has_first, &out->has_last, &has_step};
  int64_t *values[] = {&out->first, &out->last, &out->step};
  for (int i = 0; text; i++) {
    char *part = strsep(&text, ":");
    token kind = classify(part);
    if (i == 3 || kind > NONE) return false;
    *given[i] = kind == INTEGER;
    if (kind == INTEGER) *values[i] = read_integer(part);
  }
  return true;
}

static bool expect_index(char *text, tensa_index *out) {
  out->count = 0;
  if (classify(text) == EMPTY_TUPLE) return true;
  while (text && classify(text) != BLANK)
    if (out->count == TENSA_MAX_INDEX_ENTRIES ||
        !expect_entry(strsep(&text, ","), &out->entries[out->count++]))
      return false;
  return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  tensa_index parsed, expected;
  bool is_accepted = tensa_parse_python_index((const char *)data, size, &parsed) == TENSA_OK;
  char *copy = strndup((const char *)data, size);
  bool is_valid = strlen(copy) == size && expect_index(copy, &expected);
  free(copy);
  assert(is_accepted == is_valid);
  if (!is_valid) return 0;
  assert(parsed.origin == TENSA_FROM_ZERO && parsed.count == expected.count);
  for (int i = 0; i < parsed.count; i++) {
    const tensa_index_entry *a = &parsed.entries[i], *b = &expected.entries[i];
    assert(a->kind == b->kind && a->has_first == b->has_first && a->has_last == b->has_last);
    assert(a->first == b->first && a->last == b->last && a->step == b->step);
  }
  return 0;
}
