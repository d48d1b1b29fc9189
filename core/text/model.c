#include "text/model.h"

#include <stdio.h>

tensa_status read_vocabulary(const json_t *component, model *out) {
  json_t *ids = setting(component, "vocab");
  if (!json_is_object(ids)) return TENSA_REJECT("the model's \"vocab\" must be an object");
  TENSA_TRY(vocabulary_create(&out->tokens, json_object_size(ids)));
  for (void *at = json_object_iter(ids); at; at = json_object_iter_next(ids, at)) {
    uint32_t id = 0;
    TENSA_TRY(read_id(json_object_iter_value(at), "a token's id", &id));
    utf8_text text = {json_object_iter_key(at), json_object_iter_key_len(at)};
    TENSA_TRY(vocabulary_add(&out->tokens, text, id));
  }
  const json_t *unknown = setting(component, "unk_token");
  out->unknown = unknown ? find_token(&out->tokens, text_of(unknown)) : NO_TOKEN;
  return TENSA_OK;
}

tensa_status add_unknown(const model *self, span place, token_list *out) {
  if (self->unknown == NO_TOKEN)
    return TENSA_REJECT("the vocabulary cannot spell the text, and has no unknown token");
  APPEND(*out, (token){self->unknown, place});
  return TENSA_OK;
}

bool has_byte_tokens(const model *self, utf8_text text) {
  for (size_t at = 0; at < text.length; at++)
    if (self->byte_tokens[(uint8_t)text.bytes[at]] == NO_TOKEN) return false;
  return true;
}

static tensa_status encode_word_level(const model *self, model_room *room, utf8_text word,
                                      token_list *out) {
  (void)room;
  token whole = {find_token(&self->tokens, word), {0, (uint32_t)word.length}};
  if (whole.id == NO_TOKEN) return add_unknown(self, whole.place, out);
  APPEND(*out, whole);
  return TENSA_OK;
}

// Older files do not name their model's type.
static tensa_status read_by_type(const json_t *component, model *out) {
  bool is_unnamed = !setting(component, "type");
  if (is_unnamed ? setting(component, "merges") != NULL : has_type(component, "BPE"))
    return read_bpe(component, out);
  if (is_unnamed ? json_is_array(setting(component, "vocab")) : has_type(component, "Unigram"))
    return read_unigram(component, out);
  if (is_unnamed ? setting(component, "max_input_chars_per_word") != NULL
                 : has_type(component, "WordPiece"))
    return read_wordpiece(component, out);
  if (!is_unnamed && !has_type(component, "WordLevel")) return unsupported("model", component);
  out->encode = encode_word_level;
  return read_vocabulary(component, out);
}

tensa_status read_model(const json_t *component, model *out) {
  TENSA_TRY(read_by_type(component, out));
  bool falls_back = flag_setting(component, "byte_fallback", false);
  for (int byte = 0; byte < BYTE_COUNT; byte++) {
    char name[sizeof "<0x00>"];
    snprintf(name, sizeof name, "<0x%02X>", (uint8_t)byte);
    out->byte_tokens[byte] = falls_back ? find_token(&out->tokens, LITERAL(name)) : NO_TOKEN;
  }
  out->cache = word_cache_create();
  return out->cache ? TENSA_OK : NO_MEMORY;
}

void model_release(model *self) {
  vocabulary_release(&self->tokens);
  free(self->pairs.slots);
  free(self->cache);
  free(self->unigram.scores.items);
}

void model_room_release(model_room *room) {
  free(room->spelling.items);
  free(room->links.items);
  free(room->heap.items);
  free(room->paths.items);
}

tensa_status encode_word(const model *self, model_room *room, utf8_text word, token_list *out) {
  TENSA_TRY(RESERVE(*out, CACHED_TOKENS));
  size_t first = out->count;
  out->count += recall_word(self->cache, word, out->items + first);
  if (out->count > first) return TENSA_OK;
  TENSA_TRY(self->encode(self, room, word, out));
  remember_word(self->cache, word, out->items + first, out->count - first);
  return TENSA_OK;
}
