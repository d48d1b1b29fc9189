// What a tokenizer is made of, and how one text goes through it.
#ifndef TENSA_TEXT_STAGES_H
#define TENSA_TEXT_STAGES_H

#include <stdatomic.h>

#include "text/added_tokens.h"
#include "text/decoder.h"
#include "text/model.h"
#include "text/post_processor.h"
#include "text/pre_tokenizer.h"
#include "text/tokenizer.h"

struct tokenizer {
  atomic_long references;
  json_t *document; // the stages point into it
  added_tokens added;
  normalizer normalizer;
  pre_tokenizer pre_tokenizer;
  model model;
  post_processor post_processor;
  decoder decoder;
  uint32_t pad_id;
  bool pads_left, cuts_left, gives_type_ids;
};

// All that a thread writes to while it encodes. It starts zeroed, but for the first three fields.
typedef struct {
  const tokenizer *tokenizer;
  bool wants_places; // otherwise the tokens' places mean nothing
  token_list *tokens;
  LIST(span) origins;
  builder normalized[2], words[MOST_STEPS];
  rewrite_room rewrite_room;
  model_room model_room;
} encoder;

// Appends a text's tokens, without those of the post-processor.
tensa_status encode_text(encoder *self, utf8_text text);
void encoder_release(encoder *self);

// A token's place in `text`, as the post-processor gives it.
span final_place(const tokenizer *self, utf8_text text, token found, bool is_first);

#endif
