// What a step looks for in a text: a literal, a character of a class, or a regular expression.
#ifndef TENSA_TEXT_PATTERN_H
#define TENSA_TEXT_PATTERN_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "text/settings.h"
#include "text/unicode.h"

typedef struct {
  utf8_text literal;
  pcre2_code *regex;
  character_class *class;
  bool has_ascii[ASCII_COUNT]; // the class, as a table
} pattern;

void class_pattern(character_class *class, pattern *out);
tensa_status regex_pattern(utf8_text source, pattern *out);

// From the component's "pattern".
tensa_status read_pattern(const json_t *component, pattern *out);
void pattern_release(pattern *self);

// Appends the PCRE2 spelling of an expression that was written for Oniguruma.
tensa_status translate_regex(utf8_text source, builder *out);

// A thread's room for matching. It starts zeroed.
typedef struct {
  pcre2_match_data *data;
  pcre2_match_context *context;
} matcher;

void matcher_release(matcher *room);

// A walk over the matches in a text. It starts zeroed.
typedef struct {
  size_t start, end;
  bool is_found;
} match;

// Moves to the next match, or clears `is_found`.
tensa_status next_match(const pattern *self, matcher *room, utf8_text text, match *found);

#endif
