// WordPiece: the longest token that fits, again and again. A word that this cannot finish is
// unknown as a whole.
#include "text/model.h"

// Tokens that continue a word are also in the second trie, without their prefix.
#define CONTINUING_ROOT SECOND_TRIE_ROOT

static bool is_too_long(const model *self, utf8_text word) {
  size_t characters = 0;
  for (size_t at = 0; at < word.length; at++) characters += !U8_IS_TRAIL(word.bytes[at]);
  return characters > self->wordpiece.most_characters;
}

static tensa_status encode_wordpiece(const model *self, model_room *room, utf8_text word,
                                     token_list *out) {
  (void)room;
  span whole = {0, (uint32_t)word.length};
  if (is_too_long(self, word)) return add_unknown(self, whole, out);
  for (size_t start = 0, end = 0, first = out->count; start < word.length; start = end) {
    uint32_t id = trie_longest(&self->pairs, start ? CONTINUING_ROOT : TRIE_ROOT, word, &end);
    if (id == NO_TOKEN) {
      out->count = first;
      return add_unknown(self, whole, out);
    }
    APPEND(*out, (token){id, {(uint32_t)start, (uint32_t)end}});
  }
  return TENSA_OK;
}

tensa_status read_wordpiece(const json_t *component, model *out) {
  out->encode = encode_wordpiece;
  TENSA_TRY(text_setting(component, "continuing_subword_prefix", &out->prefix));
  TENSA_TRY(read_id(setting(component, "max_input_chars_per_word"), "\"max_input_chars_per_word\"",
                    &out->wordpiece.most_characters));
  TENSA_TRY(read_vocabulary(component, out));
  TENSA_TRY(reserve_pairs(&out->pairs, 2 * out->tokens.count));
  for (uint32_t id = 0; id < out->tokens.by_id.count; id++) {
    utf8_text text = token_text(&out->tokens, id);
    TENSA_TRY(trie_add(&out->pairs, TRIE_ROOT, text, id));
    if (text.length == 0 || !starts_with(text, out->prefix)) continue;
    utf8_text rest = text_part(text, out->prefix.length, text.length);
    TENSA_TRY(trie_add(&out->pairs, CONTINUING_ROOT, rest, id));
  }
  return TENSA_OK;
}
