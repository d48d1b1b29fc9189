// Tokens' texts and ids, each found from the other.
#ifndef TENSA_TEXT_VOCABULARY_H
#define TENSA_TEXT_VOCABULARY_H

#include "text/pair_map.h"

typedef struct {
  span text; // in `texts`; a free slot's ends at 0
  uint32_t hash, id;
} vocabulary_slot;

typedef struct {
  LIST(char) texts;
  LIST(span) by_id;
  vocabulary_slot *slots;
  size_t mask, count;
} vocabulary;

tensa_status vocabulary_create(vocabulary *tokens, size_t most_tokens);
void vocabulary_release(vocabulary *tokens);

// A text that comes again takes the later id.
tensa_status vocabulary_add(vocabulary *tokens, utf8_text text, uint32_t id);

// NO_TOKEN if the text is not there.
uint32_t find_token(const vocabulary *tokens, utf8_text text);

// Its `bytes` are NULL if no token has the id.
utf8_text token_text(const vocabulary *tokens, uint32_t id);

#endif
