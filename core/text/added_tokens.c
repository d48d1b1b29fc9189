#include "text/added_tokens.h"

typedef struct {
  const vocabulary *model;
  const normalizer *normalizer;
  rewrite_room room;
  builder builders[2];
  uint32_t next_id;
} reader;

// Hugging Face ignores the id in the file, and numbers new tokens from the end of the vocabulary.
static uint32_t choose_id(reader *from, const added_tokens *out, utf8_text content) {
  uint32_t id = find_token(&out->contents, content);
  if (id == NO_TOKEN) id = find_token(from->model, content);
  if (id == NO_TOKEN) id = from->next_id;
  if (id >= from->next_id) from->next_id = id + 1;
  return id;
}

static tensa_status read_token(reader *from, const json_t *entry, added_tokens *out) {
  passage spelling = {0};
  TENSA_TRY(text_setting(entry, "content", &spelling.text));
  if (spelling.text.length == 0) return TENSA_OK;
  uint32_t position = (uint32_t)out->list.count, id = choose_id(from, out, spelling.text);
  bool is_special = flag_setting(entry, "special", false);
  APPEND(out->list,
         (added_token){id, is_special, flag_setting(entry, "single_word", false),
                       flag_setting(entry, "lstrip", false), flag_setting(entry, "rstrip", false)});
  pair_entry *by_id = NULL;
  TENSA_TRY(find_or_add_pair(&out->by_id, id, 0, &by_id));
  by_id->token = position;
  TENSA_TRY(vocabulary_add(&out->contents, spelling.text, id));
  bool is_normalized = flag_setting(entry, "normalized", !is_special);
  if (is_normalized) TENSA_TRY(normalize(from->normalizer, &from->room, from->builders, &spelling));
  added_pass pass = is_normalized ? AFTER_NORMALIZING : BEFORE_NORMALIZING;
  out->is_used[pass] = true;
  if (spelling.text.length > 0) out->may_start[pass][(uint8_t)spelling.text.bytes[0]] = true;
  TENSA_TRY(vocabulary_add(&out->spellings, spelling.text, id));
  return trie_add(&out->tries, pass, spelling.text, position);
}

static tensa_status read_lists(reader *from, const json_t *listed, const json_t *more,
                               added_tokens *out) {
  if (listed && !json_is_array(listed)) return TENSA_REJECT("\"added_tokens\" must be a list");
  size_t most = json_array_size(listed) + json_array_size(more);
  TENSA_TRY(vocabulary_create(&out->contents, most));
  TENSA_TRY(vocabulary_create(&out->spellings, most));
  for (size_t i = 0; i < json_array_size(listed); i++)
    TENSA_TRY(read_token(from, json_array_get(listed, i), out));
  for (size_t i = 0; i < json_array_size(more); i++) {
    const json_t *entry = json_array_get(more, i);
    if (find_token(&out->contents, text_of(setting(entry, "content"))) == NO_TOKEN)
      TENSA_TRY(read_token(from, entry, out));
  }
  return TENSA_OK;
}

tensa_status read_added_tokens(const json_t *listed, const json_t *more, const vocabulary *model,
                               const normalizer *normalizer, added_tokens *out) {
  reader from = {model, normalizer, .next_id = (uint32_t)model->count};
  tensa_status status = read_lists(&from, listed, more, out);
  rewrite_room_release(&from.room);
  builder_release(&from.builders[0]);
  builder_release(&from.builders[1]);
  return status;
}

void added_tokens_release(added_tokens *self) {
  free(self->list.items);
  vocabulary_release(&self->contents);
  vocabulary_release(&self->spellings);
  free(self->tries.slots);
  free(self->by_id.slots);
}

const added_token *added_token_with(const added_tokens *self, uint32_t id) {
  const pair_entry *entry = find_pair(&self->by_id, id, 0);
  return entry ? &self->list.items[entry->token] : NULL;
}

static bool touches_word(utf8_text text, size_t start, size_t end) {
  return (start > 0 && is_word_character(previous_character(text, &start))) ||
         (end < text.length && is_word_character(next_character(text, &end)));
}

// The leftmost, and of those the longest.
bool next_added_token(const added_tokens *self, added_pass pass, utf8_text text,
                      added_match *found) {
  const bool *may_start = self->may_start[pass];
  for (size_t start = found->searched; self->is_used[pass]; start++) {
    while (start < text.length && !may_start[(uint8_t)text.bytes[start]]) start++;
    if (start >= text.length) break;
    size_t end = start;
    uint32_t position = trie_longest(&self->tries, pass, text, &end);
    if (position == NO_TOKEN) continue;
    const added_token *token = &self->list.items[position];
    if (token->is_single_word && touches_word(text, start, end)) {
      start = end - 1;
      continue;
    }
    size_t taken = found->end;
    *found = (added_match){token, start, end, end};
    if (token->strips_left) found->start = spaces_start(text, taken, start);
    if (token->strips_right) found->end = spaces_end(text, end > taken ? end : taken);
    return true;
  }
  return false;
}
