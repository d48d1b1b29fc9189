// Characters as Hugging Face's tokenizers see them. That library takes its categories and normal
// forms from old versions of Unicode, to which later characters are unknown. ICU has each one's
// age.
#ifndef TENSA_TEXT_UNICODE_H
#define TENSA_TEXT_UNICODE_H

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "text/passage.h"

enum { ASCII_COUNT = 128, BYTE_COUNT = 256, NORMAL_FORMS_VERSION = 9 };

// These two step over a character of valid text.
static inline int32_t next_character(utf8_text text, size_t *at) {
  int32_t character = 0;
  U8_NEXT_UNSAFE(text.bytes, *at, character);
  return character;
}

static inline int32_t previous_character(utf8_text text, size_t *at) {
  int32_t character = 0;
  U8_PREV_UNSAFE(text.bytes, *at, character);
  return character;
}

static inline bool is_ascii(char byte) { return (uint8_t)byte < ASCII_COUNT; }

// The length of the longest prefix that is UTF-8. `text` has less than 2 GiB.
size_t valid_length(utf8_text text);

bool is_in_version(int32_t character, int version);

typedef bool character_class(int32_t character);
character_class is_space, is_word_character, is_numeric, is_punctuation, is_control;
character_class is_nonspacing_mark, is_mark, is_ideograph;

// Where the white space that starts at `at` ends, and where that which ends at `at` starts.
size_t spaces_end(utf8_text text, size_t at);
size_t spaces_start(utf8_text text, size_t earliest, size_t at);

// The end of the grapheme cluster that starts at `at`.
size_t cluster_end(utf8_text text, size_t at);

#endif
