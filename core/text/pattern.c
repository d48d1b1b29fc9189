#include "text/pattern.h"

// A match may backtrack this often, which stops an expression that would take exponential time.
enum { BASE_EFFORT = 1000000, EFFORT_PER_BYTE = 16 };

void class_pattern(character_class *class, pattern *out) {
  out->class = class;
  for (int32_t character = 0; character < ASCII_COUNT; character++)
    out->has_ascii[character] = class(character);
}

static tensa_status regex_failure(int code) {
  if (code == PCRE2_ERROR_NOMEMORY || code == PCRE2_ERROR_HEAP_FAILED) return NO_MEMORY;
  char message[PRINTABLE_CAPACITY];
  pcre2_get_error_message(code, (PCRE2_UCHAR *)message, sizeof message);
  return TENSA_REJECT("%s", message);
}

static tensa_status compile(utf8_text source, builder *translated, pattern *out) {
  builder_restart(translated, false, growth_limit(source.length));
  TENSA_TRY(translate_regex(source, translated));
  utf8_text text = built_passage(translated).text;
  uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_MULTILINE | PCRE2_NEVER_BACKSLASH_C;
  int code = 0;
  PCRE2_SIZE position = 0;
  out->regex = pcre2_compile((PCRE2_SPTR)text.bytes, text.length, options, &code, &position, NULL);
  if (!out->regex) return regex_failure(code);
  pcre2_jit_compile(out->regex, PCRE2_JIT_COMPLETE); // if this fails, PCRE2 interprets
  return TENSA_OK;
}

tensa_status regex_pattern(utf8_text source, pattern *out) {
  builder translated = {0};
  tensa_status status = compile(source, &translated, out);
  builder_release(&translated);
  if (status != TENSA_INVALID) return status;
  return TENSA_REJECT("the regular expression \"%s\": %s", SHOWN(source), tensa_last_error());
}

tensa_status read_pattern(const json_t *component, pattern *out) {
  const json_t *choice = setting(component, "pattern");
  if (setting(choice, "String")) return text_setting(choice, "String", &out->literal);
  utf8_text source;
  TENSA_TRY(text_setting(choice, "Regex", &source));
  return regex_pattern(source, out);
}

void pattern_release(pattern *self) { pcre2_code_free(self->regex); }

void matcher_release(matcher *room) {
  pcre2_match_data_free(room->data);
  pcre2_match_context_free(room->context);
}

static void next_literal(const pattern *self, utf8_text text, match *found) {
  const char *at = text.bytes + found->end, *end = text.bytes + text.length;
  found->is_found = false;
  if (self->literal.length == 0) return;
  for (; (at = memchr(at, self->literal.bytes[0], (size_t)(end - at))); at++) {
    size_t start = (size_t)(at - text.bytes);
    if (!starts_with(text_part(text, start, text.length), self->literal)) continue;
    *found = (match){start, start + self->literal.length, true};
    return;
  }
}

static void next_in_class(const pattern *self, utf8_text text, match *found) {
  for (size_t at = found->end; at < text.length;) {
    size_t start = at;
    int32_t character = next_character(text, &at);
    if (!(character < ASCII_COUNT ? self->has_ascii[character] : self->class(character))) continue;
    *found = (match){start, at, true};
    return;
  }
  found->is_found = false;
}

static tensa_status search(const pattern *self, matcher *room, utf8_text text, size_t from,
                           match *found) {
  if (!room->data) room->data = pcre2_match_data_create(1, NULL);
  if (!room->context) room->context = pcre2_match_context_create(NULL);
  if (!room->data || !room->context) return NO_MEMORY;
  size_t effort = BASE_EFFORT + EFFORT_PER_BYTE * text.length;
  pcre2_set_match_limit(room->context, effort < UINT32_MAX ? (uint32_t)effort : UINT32_MAX);
  PCRE2_SPTR bytes = (PCRE2_SPTR)text.bytes;
  uint32_t options = PCRE2_NO_UTF_CHECK;
  int code = pcre2_match(self->regex, bytes, text.length, from, options, room->data, room->context);
  // A group that repeats thousands of times outgrows the compiled code's stack, but not the heap.
  options |= PCRE2_NO_JIT;
  if (code == PCRE2_ERROR_JIT_STACKLIMIT)
    code = pcre2_match(self->regex, bytes, text.length, from, options, room->data, room->context);
  found->is_found = false;
  if (code == PCRE2_ERROR_NOMATCH) return TENSA_OK;
  if (code < 0) {
    tensa_status status = regex_failure(code);
    return TENSA_FAIL(status, "the tokenizer's regular expression: %s", tensa_last_error());
  }
  const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(room->data);
  *found = (match){bounds[0], bounds[1], true};
  return TENSA_OK;
}

static tensa_status next_regex(const pattern *self, matcher *room, utf8_text text, match *found) {
  size_t from = found->end;
  bool follows_match = found->is_found;
  found->is_found = false;
  if (from == text.length) return TENSA_OK;
  TENSA_TRY(search(self, room, text, from, found));
  if (!found->is_found || !follows_match || found->end > from) return TENSA_OK;
  // An empty match right after another match does not count.
  next_character(text, &from);
  return search(self, room, text, from, found);
}

tensa_status next_match(const pattern *self, matcher *room, utf8_text text, match *found) {
  if (self->regex) return next_regex(self, room, text, found);
  self->class ? next_in_class(self, text, found) : next_literal(self, text, found);
  return TENSA_OK;
}
