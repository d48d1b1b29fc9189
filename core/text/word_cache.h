// The tokens of the short words that a model has seen. A few thousand words make up most of any
// text, and then cost one cache line each.
//
// Threads share it without a lock: a slot is claimed, filled and published, and never changes
// again.
#ifndef TENSA_TEXT_WORD_CACHE_H
#define TENSA_TEXT_WORD_CACHE_H

#include "text/passage.h"

typedef struct {
  uint32_t id;
  span place; // a model gives it within the word
} token;

typedef LIST(token) token_list;

enum { CACHED_WORD_BYTES = 24, CACHED_TOKENS = 6 };

// free() releases it.
typedef struct word_cache word_cache;
word_cache *word_cache_create(void);

// Writes the word's tokens and returns their number, which is 0 if it is not there.
size_t recall_word(const word_cache *cache, utf8_text word, token tokens[CACHED_TOKENS]);

// Does nothing if the word is too long, or if its slots are taken.
void remember_word(word_cache *cache, utf8_text word, const token *tokens, size_t count);

#endif
