// The third stage: turning a word into tokens of the vocabulary.
#ifndef TENSA_TEXT_MODEL_H
#define TENSA_TEXT_MODEL_H

#include "text/settings.h"
#include "text/vocabulary.h"
#include "text/word_cache.h"

typedef struct {
  uint32_t previous, next; // the neighbours that have not been merged away
  uint32_t rank, merged;   // of the merge with the next one
} bpe_link;

typedef struct {
  double score;
  uint32_t id, start; // of its last token
} unigram_path;

// A thread's room for any model. It starts zeroed.
typedef struct {
  LIST(char) spelling;
  LIST(bpe_link) links;
  LIST(uint64_t) heap;
  LIST(unigram_path) paths;
} model_room;

typedef struct model model;
typedef tensa_status word_encoder(const model *self, model_room *room, utf8_text word,
                                  token_list *out);

struct model {
  word_encoder *encode;
  vocabulary tokens;
  uint32_t unknown;                 // may be NO_TOKEN
  uint32_t byte_tokens[BYTE_COUNT]; // <0x00> and so on; NO_TOKEN without byte fallback
  pair_map pairs;                   // BPE's merges, or a trie of the tokens
  word_cache *cache;
  utf8_text prefix, suffix; // of a token that continues a word, and of one that ends it
  struct {
    bool drops_unknown, fuses_unknown, ignores_merges;
    bool may_join[BYTE_COUNT][BYTE_COUNT]; // by a token's last byte and the next one's first
  } bpe;
  struct {
    uint32_t most_characters;
  } wordpiece;
  struct {
    LIST(double) scores;
    double unknown_score;
  } unigram;
};

tensa_status read_model(const json_t *component, model *out);
void model_release(model *self);
void model_room_release(model_room *room);

// Appends the tokens of a word that is not empty.
tensa_status encode_word(const model *self, model_room *room, utf8_text word, token_list *out);

// For the models' own files.
tensa_status read_bpe(const json_t *component, model *out);
tensa_status read_wordpiece(const json_t *component, model *out);
tensa_status read_unigram(const json_t *component, model *out);
tensa_status read_vocabulary(const json_t *component, model *out); // with the unknown token
tensa_status add_unknown(const model *self, span place, token_list *out);
bool has_byte_tokens(const model *self, utf8_text text);

#endif
