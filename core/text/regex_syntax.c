// Tokenizers' regular expressions are written for Oniguruma. PCRE2, which compiles them to machine
// code, reads most of them alike. The rest is respelled here, or refused.
#include "text/pattern.h"

#define WORD "\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}"
// Outside a class, Oniguruma's \w also takes Latin-1's superscripts and fractions.
#define BARE_WORD WORD "\\xb2\\xb3\\xb9\\xbc-\\xbe"
#define IS_WORD "[" BARE_WORD "]"

// NULL where PCRE2 has no such thing.
static const struct {
  char letter;
  const char *bare, *in_class;
} escapes[] = {
    {'s', "\\p{White_Space}", "\\p{White_Space}"},
    {'S', "\\P{White_Space}", "\\P{White_Space}"},
    {'w', IS_WORD, WORD},
    {'W', "[^" BARE_WORD "]", NULL},
    {'h', "[0-9A-Fa-f]", "0-9A-Fa-f"},
    {'H', "[^0-9A-Fa-f]", NULL},
    {'v', "\\x0b", "\\x0b"},
    {'b', "(?:(?<=" IS_WORD ")(?!" IS_WORD ")|(?<!" IS_WORD ")(?=" IS_WORD "))", "\\x08"},
    {'B', "(?:(?<=" IS_WORD ")(?=" IS_WORD ")|(?<!" IS_WORD ")(?!" IS_WORD "))", NULL},
    {'K', NULL, NULL},
};

static tensa_status put(builder *out, const char *text) {
  return builder_put(out, (utf8_text){text, strlen(text)}, (span){0});
}

static tensa_status refuse(utf8_text rest, size_t length) {
  return TENSA_REJECT("%s is not supported here", SHOWN(text_part(rest, 0, length)));
}

// `rest` starts with a backslash and another byte.
static tensa_status translate_escape(utf8_text rest, bool in_class, builder *out, size_t *used) {
  enum { CODE_LENGTH = sizeof "\\uFFFF" - 1 };
  *used = 2;
  for (size_t i = 0; i < sizeof escapes / sizeof *escapes; i++) {
    if (escapes[i].letter != rest.bytes[1]) continue;
    const char *spelling = in_class ? escapes[i].in_class : escapes[i].bare;
    return spelling ? put(out, spelling) : refuse(rest, 2);
  }
  if (rest.bytes[1] == 'u' && rest.length >= CODE_LENGTH) {
    *used = CODE_LENGTH;
    TENSA_TRY(put(out, "\\x{"));
    TENSA_TRY(builder_put(out, text_part(rest, 2, CODE_LENGTH), (span){0}));
    return put(out, "}");
  }
  // The whole of \p{L}, whose brace must not be taken for the end of a count.
  bool takes_braces = rest.bytes[1] == 'p' || rest.bytes[1] == 'P' || rest.bytes[1] == 'x';
  if (rest.length > 2 && rest.bytes[2] == '{' && takes_braces)
    while (*used < rest.length && rest.bytes[*used - 1] != '}') ++*used;
  return builder_put(out, text_part(rest, 0, *used), (span){0});
}

// The length of what PCRE2 would take to mean something else, or 0.
static size_t misleading_length(utf8_text rest, bool in_class) {
  static const char *const bare[] = {"}+", "{,", "(?m", "(*", NULL};
  static const char *const inside[] = {"&&", "[^", "[:", NULL};
  for (const char *const *text = in_class ? inside : bare; *text; text++)
    if (starts_with(rest, (utf8_text){*text, strlen(*text)})) return strlen(*text);
  return 0;
}

tensa_status translate_regex(utf8_text source, builder *out) {
  size_t depth = 0; // of classes: [a[bc]] is [abc]
  for (size_t at = 0, used = 0; at < source.length; at += used) {
    utf8_text rest = text_part(source, at, source.length);
    if (rest.bytes[0] == '\\' && rest.length > 1) {
      TENSA_TRY(translate_escape(rest, depth > 0, out, &used));
      continue;
    }
    size_t misleading = misleading_length(rest, depth > 0);
    if (misleading) return refuse(rest, misleading);
    used = 1;
    if (rest.bytes[0] == '[' && depth++ > 0) continue;
    if (rest.bytes[0] == ']' && depth > 0 && --depth > 0) continue;
    TENSA_TRY(builder_put(out, text_part(rest, 0, 1), (span){0}));
  }
  return TENSA_OK;
}
