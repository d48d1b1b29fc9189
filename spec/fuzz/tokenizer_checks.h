// What must hold for any tokenizer and any text.
#ifndef TENSA_SPEC_FUZZ_TOKENIZER_CHECKS_H
#define TENSA_SPEC_FUZZ_TOKENIZER_CHECKS_H

#include "fuzz.h"
#include "text/stages.h"

static inline bool is_boundary(utf8_text text, size_t at) {
  return at == text.length || (at < text.length && !U8_IS_TRAIL(text.bytes[at]));
}

static inline bool encodes(const tokenizer *loaded, utf8_text text, bool wants_places,
                           token_list *tokens) {
  encoder room = {loaded, wants_places, .tokens = tokens};
  tensa_status status = encode_text(&room, text);
  encoder_release(&room);
  if (status != TENSA_OK) check_message();
  return status == TENSA_OK;
}

// Returns whether the text could be encoded. If it `comes_back`, decoding must give it again.
static inline bool check_text(const tokenizer *loaded, utf8_text text, bool comes_back) {
  token_list placed = {0}, plain = {0};
  bool is_encoded = encodes(loaded, text, true, &placed);
  assert(is_encoded == encodes(loaded, text, false, &plain) && placed.count == plain.count);
  int64_t *ids = calloc(placed.count + 1, sizeof *ids);
  assert(ids);
  builder decoded = {0};
  for (size_t i = 0; is_encoded && i < placed.count; i++) {
    ids[i] = placed.items[i].id;
    span place = final_place(loaded, text, placed.items[i], i == 0);
    assert(ids[i] == plain.items[i].id && place.start <= place.end);
    assert(is_boundary(text, place.start) && is_boundary(text, place.end));
  }
  if (is_encoded && detokenize(loaded, ids, (int64_t)placed.count, true, &decoded) != TENSA_OK) {
    check_message();
    assert(!comes_back);
  } else if (is_encoded) {
    utf8_text again = built_passage(&decoded).text;
    assert(valid_length(again) == again.length && (!comes_back || same_text(again, text)));
  }
  builder_release(&decoded);
  free(ids);
  free(placed.items);
  free(plain.items);
  return is_encoded;
}

#endif
