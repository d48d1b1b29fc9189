#include "text/vocabulary.h"

tensa_status vocabulary_create(vocabulary *tokens, size_t most_tokens) {
  size_t size = 2;
  while (size <= most_tokens + most_tokens / 2) size *= 2;
  tokens->slots = calloc(size, sizeof *tokens->slots);
  tokens->mask = size - 1;
  if (!tokens->slots) return NO_MEMORY;
  APPEND(tokens->texts, '\0'); // so that no text, even an empty one, ends at 0
  return TENSA_OK;
}

void vocabulary_release(vocabulary *tokens) {
  free(tokens->texts.items);
  free(tokens->by_id.items);
  free(tokens->slots);
}

static utf8_text stored_text(const vocabulary *tokens, span place) {
  return (utf8_text){tokens->texts.items + place.start, place.end - place.start};
}

static vocabulary_slot *slot_for(const vocabulary *tokens, utf8_text text, uint32_t hash) {
  for (size_t at = hash;; at++) {
    vocabulary_slot *slot = &tokens->slots[at & tokens->mask];
    if (slot->text.end == 0) return slot;
    if (slot->hash == hash && same_text(stored_text(tokens, slot->text), text)) return slot;
  }
}

tensa_status vocabulary_add(vocabulary *tokens, utf8_text text, uint32_t id) {
  if (id >= tokens->by_id.count) {
    size_t more = id + 1 - tokens->by_id.count;
    TENSA_TRY(RESERVE(tokens->by_id, more));
    memset(tokens->by_id.items + tokens->by_id.count, 0, more * sizeof(span));
    tokens->by_id.count += more;
  }
  TENSA_TRY(RESERVE(tokens->texts, text.length));
  span place = {(uint32_t)tokens->texts.count, (uint32_t)(tokens->texts.count + text.length)};
  memcpy(tokens->texts.items + place.start, text.bytes, text.length);
  tokens->texts.count = place.end;
  tokens->by_id.items[id] = place;
  uint32_t hash = hash_text(text, (uintptr_t)tokens->slots);
  *slot_for(tokens, text, hash) = (vocabulary_slot){place, hash, id};
  tokens->count++;
  return TENSA_OK;
}

uint32_t find_token(const vocabulary *tokens, utf8_text text) {
  uint32_t hash = hash_text(text, (uintptr_t)tokens->slots);
  const vocabulary_slot *slot = slot_for(tokens, text, hash);
  return slot->text.end ? slot->id : NO_TOKEN;
}

utf8_text token_text(const vocabulary *tokens, uint32_t id) {
  if (id >= tokens->by_id.count || tokens->by_id.items[id].end == 0) return (utf8_text){0};
  return stored_text(tokens, tokens->by_id.items[id]);
}
