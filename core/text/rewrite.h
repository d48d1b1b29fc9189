// A step that makes one passage from another. A normalizer is a chain of them, and pre-tokenizers
// and decoders have some too.
#ifndef TENSA_TEXT_REWRITE_H
#define TENSA_TEXT_REWRITE_H

#include <unicode/unorm2.h>

#include "text/pattern.h"

typedef struct {
  int32_t character;
  uint32_t order; // keeps the sorting of marks stable
  uint32_t parts; // how many have been composed into it
  uint8_t combining_class;
} decomposed_character;

// A thread's room for rewriting. It starts zeroed.
typedef struct {
  matcher matcher;
  LIST(decomposed_character) characters;
  LIST(span) origins; // these stay in order when the characters are sorted
} rewrite_room;

void rewrite_room_release(rewrite_room *room);

typedef struct rewrite rewrite;
typedef tensa_status rewriter(const rewrite *step, rewrite_room *room, const passage *in,
                              builder *out);

// Writes what a character becomes, and returns how many characters that is.
enum { MOST_MAPPED = 3 };
typedef int character_map(int32_t character, int32_t mapped[MOST_MAPPED]);

// Marks an ASCII character that does not become exactly one ASCII character.
enum { NOT_SIMPLE = -1 };

struct rewrite {
  rewriter *apply;
  pattern pattern; // what is replaced
  utf8_text text;  // what replaces it, or is put in front
  bool strips_left, strips_right;
  character_map *map;
  int8_t ascii[ASCII_COUNT]; // what each becomes
  const UNormalizer2 *form;
  bool composes;
  struct {
    uint32_t *units; // owns `replacements` too
    size_t count;
    utf8_text replacements;
  } precompiled;
};

void rewrite_release(rewrite *step);

rewriter replace_matches, strip_spaces;
rewriter prepend_text;       // unless the passage is empty
rewriter prepend_if_missing; // unless it starts so already
rewriter prepend_to_first;   // and only at the start of the user's text

rewrite replacing(utf8_text literal, utf8_text replacement);
rewrite mapping(character_map *map);
tensa_status read_replace(const json_t *component, rewrite *out);

// Takes "NFC", "NFD", "NFKC" or "NFKD".
tensa_status normal_form(const char *name, rewrite *out);

tensa_status read_precompiled(const json_t *component, rewrite *out);

// GPT-2's alphabet, which has a visible character for each byte.
rewriter spell_bytes;
int byte_of_character(int32_t character); // negative if it is none of them

#endif
