// Tokens such as [MASK] and <|im_start|>, which are found in a text before it is cut into words.
#ifndef TENSA_TEXT_ADDED_TOKENS_H
#define TENSA_TEXT_ADDED_TOKENS_H

#include "text/normalizer.h"
#include "text/vocabulary.h"

typedef struct {
  uint32_t id;
  bool is_special;
  bool is_single_word;            // it is not found inside a word
  bool strips_left, strips_right; // it takes the white space beside it
} added_token;

// When a token is looked for. These are also the roots of the tries.
typedef enum { BEFORE_NORMALIZING = TRIE_ROOT, AFTER_NORMALIZING = SECOND_TRIE_ROOT } added_pass;

typedef struct {
  LIST(added_token) list;
  vocabulary contents, spellings;            // as the file has them, and as they are looked for
  pair_map tries, by_id;                     // both lead to positions in the list
  bool is_used[2], may_start[2][BYTE_COUNT]; // by pass, and by a text's byte
} added_tokens;

// `more` lists tokens that count only if `listed` lacks them. Either may be NULL.
tensa_status read_added_tokens(const json_t *listed, const json_t *more, const vocabulary *model,
                               const normalizer *normalizer, added_tokens *out);
void added_tokens_release(added_tokens *self);

// NULL unless the id is an added token's.
const added_token *added_token_with(const added_tokens *self, uint32_t id);

// A walk over the added tokens in a text. It starts zeroed.
typedef struct {
  const added_token *token;
  size_t start, end; // with the white space that it takes
  size_t searched;
} added_match;

bool next_added_token(const added_tokens *self, added_pass pass, utf8_text text,
                      added_match *found);

#endif
