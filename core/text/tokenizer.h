// A tokenizer from a Hugging Face tokenizer.json. Any number of threads may use one at once.
#ifndef TENSA_TEXT_TOKENIZER_H
#define TENSA_TEXT_TOKENIZER_H

#include "tensa/tensor.h"
#include "text/passage.h"

// Of a tokenizer.json, and of one text.
enum { MOST_TOKENIZER_BYTES = 1 << 28, MOST_TEXT_BYTES = 1 << 29 };

typedef struct tokenizer tokenizer;

// What transformers keeps beside a tokenizer.json. All of it may be zero.
typedef struct {
  utf8_text added_tokens; // JSON: a list like the one in tokenizer.json
  utf8_text pad_token, end_token;
  bool pads_left, cuts_left;
  enum { TYPE_IDS_IF_USED, TYPE_IDS_ALWAYS, TYPE_IDS_NEVER } type_ids;
} tokenizer_config;

// The caller gets one reference.
tensa_status tokenizer_load(utf8_text json, const tokenizer_config *config, tokenizer **out);
tokenizer *tokenizer_retain(tokenizer *self);
void tokenizer_release(tokenizer *self); // takes NULL

// Returns the id that pads a row.
uint32_t tokenizer_padding(const tokenizer *self, bool *pads_left);

typedef struct {
  const utf8_text *texts, *pairs; // the second may be NULL
  int64_t count;
  bool adds_special, wants_offsets;
  int64_t max_length; // 0 for none
  int64_t stride;     // if negative, what is past max_length is dropped
  enum { PAD_AS_CONFIGURED, PAD_RIGHT, PAD_LEFT } padding;
} batch_request;

// All are int64. Those from TOKEN_TYPE_IDS on are left empty where they do not apply.
enum { INPUT_IDS, ATTENTION_MASK, TOKEN_TYPE_IDS, OFFSETS, ROW_SOURCES, BATCH_OUTPUTS };

tensa_status tokenize_batch(const tokenizer *self, const batch_request *request,
                            tensa_tensor *const out[BATCH_OUTPUTS]);

// Replaces `out`, which the caller releases.
tensa_status detokenize(const tokenizer *self, const int64_t *ids, int64_t count,
                        bool keeps_special, builder *out);

#endif
