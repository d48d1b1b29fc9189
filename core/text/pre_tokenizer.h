// The second stage: cutting a passage into words, across which no token reaches.
#ifndef TENSA_TEXT_PRE_TOKENIZER_H
#define TENSA_TEXT_PRE_TOKENIZER_H

#include "text/rewrite.h"

// What becomes of a delimiter, in the order of their names in pre_tokenizer.c.
typedef enum { REMOVED, ISOLATED, WITH_PREVIOUS, WITH_NEXT, CONTIGUOUS } delimiter_rule;

// It rewrites each word, or else splits it at `rewrite.pattern`.
typedef struct {
  rewrite rewrite;
  delimiter_rule rule;
  bool is_inverted; // the delimiters are what lies between the matches
} word_step;

typedef struct {
  LIST(word_step) steps;
  bool needs_origins;
} pre_tokenizer;

tensa_status read_pre_tokenizer(const json_t *component, pre_tokenizer *out);
void pre_tokenizer_release(pre_tokenizer *self);

// Where Metaspace puts its character in front of a text: NULL, or a rewriter.
tensa_status read_prepend_scheme(const json_t *component, rewriter **out);

typedef struct {
  const pre_tokenizer *pre_tokenizer;
  rewrite_room *room;
  builder *builders; // one for each step
  tensa_status (*take_word)(void *context, const passage *word);
  void *context;
} word_splitter;

// Calls `take_word` for each word in turn. None is empty.
tensa_status split_words(const word_splitter *splitter, const passage *text);

#endif
