// One text through the stages: added tokens, normalizer, added tokens again, pre-tokenizer, model.
#include "text/stages.h"

static span place_in_text(const passage *part, size_t start, size_t end) {
  return (span){origin_at(part, start).start, origin_at(part, end - 1).end};
}

static tensa_status take_word(void *context, const passage *word) {
  encoder *self = context;
  size_t first = self->tokens->count;
  TENSA_TRY(encode_word(&self->tokenizer->model, &self->model_room, word->text, self->tokens));
  for (size_t i = first; self->wants_places && i < self->tokens->count; i++) {
    span *place = &self->tokens->items[i].place;
    *place = place_in_text(word, place->start, place->end);
  }
  return TENSA_OK;
}

typedef tensa_status passage_encoder(encoder *self, passage text);

// Encodes the added tokens in a text, and hands what lies between them on.
static tensa_status split_at_added(encoder *self, added_pass pass, const passage *text,
                                   passage_encoder *encode_rest) {
  size_t done = 0;
  for (added_match found = {0}; next_added_token(&self->tokenizer->added, pass, text->text, &found);
       done = found.end) {
    if (found.start > done) TENSA_TRY(encode_rest(self, passage_part(text, done, found.start)));
    APPEND(*self->tokens, (token){found.token->id, place_in_text(text, found.start, found.end)});
  }
  if (done == text->text.length) return TENSA_OK;
  return encode_rest(self, passage_part(text, done, text->text.length));
}

static tensa_status encode_normalized(encoder *self, passage text) {
  word_splitter splitter = {&self->tokenizer->pre_tokenizer, &self->rewrite_room, self->words,
                            take_word, self};
  return split_words(&splitter, &text);
}

static tensa_status encode_raw(encoder *self, passage text) {
  TENSA_TRY(normalize(&self->tokenizer->normalizer, &self->rewrite_room, self->normalized, &text));
  return split_at_added(self, AFTER_NORMALIZING, &text, encode_normalized);
}

tensa_status encode_text(encoder *self, utf8_text text) {
  if (text.length > MOST_TEXT_BYTES)
    return TENSA_REJECT("a text has at most %d bytes, and this has %zu", MOST_TEXT_BYTES,
                        text.length);
  size_t valid = valid_length(text);
  if (valid < text.length) return TENSA_REJECT("invalid UTF-8 at byte %zu", valid + 1);
  passage whole = {text, NULL};
  if (self->wants_places || self->tokenizer->pre_tokenizer.needs_origins) {
    TENSA_TRY(RESERVE(self->origins, text.length));
    for (size_t start = 0, end = 0; start < text.length; start = end) {
      next_character(text, &end);
      for (size_t at = start; at < end; at++)
        self->origins.items[at] = (span){(uint32_t)start, (uint32_t)end};
    }
    whole.origins = self->origins.items;
  }
  return split_at_added(self, BEFORE_NORMALIZING, &whole, encode_raw);
}

void encoder_release(encoder *self) {
  free(self->origins.items);
  for (size_t i = 0; i < 2; i++) builder_release(&self->normalized[i]);
  for (size_t i = 0; i < MOST_STEPS; i++) builder_release(&self->words[i]);
  rewrite_room_release(&self->rewrite_room);
  model_room_release(&self->model_room);
}

static bool is_blank(int32_t character) {
  return is_space(character) || byte_of_character(character) == ' ';
}

span final_place(const tokenizer *self, utf8_text text, token found, bool is_first) {
  if (!self->post_processor.trims_offsets) return found.place;
  size_t start = found.place.start, end = found.place.end, leading = 0, trailing = 0;
  utf8_text spelling = added_token_with(&self->added, found.id)
                           ? text_part(text, start, end)
                           : token_text(&self->model.tokens, found.id);
  for (size_t at = 0; at < spelling.length && is_blank(next_character(spelling, &at));) leading++;
  for (size_t at = spelling.length; at > 0 && is_blank(previous_character(spelling, &at));)
    trailing++;
  // The space that the pre-tokenizer put in front is not in the text.
  if (self->post_processor.keeps_prefix_space && (is_first || start == 0) && leading == 1)
    leading = 0;
  for (; leading > 0 && start < end; leading--) next_character(text, &start);
  for (; trailing > 0 && start < end; trailing--) previous_character(text, &end);
  return (span){(uint32_t)start, (uint32_t)end};
}
