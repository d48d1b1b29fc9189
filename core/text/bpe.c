// Byte-pair encoding: a word starts as its characters, and the pair of neighbours with the lowest
// rank, the leftmost first, is merged until no pair has one.
#include "text/model.h"

#define NO_LINK UINT32_MAX

static tensa_status join(model_room *room, const utf8_text *parts, size_t count, utf8_text *out) {
  room->spelling.count = 0;
  for (const utf8_text *part = parts; part < parts + count; part++) {
    TENSA_TRY(RESERVE(room->spelling, part->length));
    memcpy(room->spelling.items + room->spelling.count, part->bytes, part->length);
    room->spelling.count += part->length;
  }
  *out = (utf8_text){room->spelling.items, room->spelling.count};
  return TENSA_OK;
}

static tensa_status add_characters(const model *self, model_room *room, utf8_text word,
                                   token_list *out) {
  bool follows_unknown = false;
  for (size_t start = 0, end = 0; start < word.length; start = end) {
    next_character(word, &end);
    span place = {(uint32_t)start, (uint32_t)end};
    utf8_text text = text_part(word, start, end);
    utf8_text parts[] = {start > 0 ? self->prefix : LITERAL(""), text,
                         end == word.length ? self->suffix : LITERAL("")};
    if (parts[0].length || parts[2].length) TENSA_TRY(join(room, parts, 3, &text));
    uint32_t id = find_token(&self->tokens, text);
    bool is_known = id != NO_TOKEN || has_byte_tokens(self, text);
    if (id != NO_TOKEN) {
      APPEND(*out, (token){id, place});
    } else if (is_known) {
      for (size_t at = 0; at < text.length; at++)
        APPEND(*out, (token){self->byte_tokens[(uint8_t)text.bytes[at]], place});
    } else if (follows_unknown && self->bpe.fuses_unknown) {
      out->items[out->count - 1].place.end = place.end;
    } else if (self->bpe.drops_unknown) {
      continue;
    } else {
      TENSA_TRY(add_unknown(self, place, out));
    }
    follows_unknown = !is_known;
  }
  return TENSA_OK;
}

// The heap's keys are a rank above a position, and its least is at 0. It has room for this one.
static void heap_push(model_room *room, uint64_t key) {
  uint64_t *heap = room->heap.items;
  size_t at = room->heap.count++;
  for (; at > 0 && heap[(at - 1) / 2] > key; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
  heap[at] = key;
}

static uint64_t heap_pop(model_room *room) {
  uint64_t *heap = room->heap.items, least = heap[0], last = heap[--room->heap.count];
  size_t at = 0;
  for (size_t child = 1; child < room->heap.count; at = child, child = 2 * at + 1) {
    child += child + 1 < room->heap.count && heap[child + 1] < heap[child];
    if (heap[child] >= last) break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return least;
}

static void rank_pair(const model *self, model_room *room, const token *symbols, uint32_t left) {
  bpe_link *link = &room->links.items[left];
  const pair_entry *merge = NULL;
  if (link->next != NO_LINK)
    merge = find_pair(&self->pairs, symbols[left].id, symbols[link->next].id);
  link->rank = merge ? merge->rank : NO_LINK;
  if (!merge) return;
  link->merged = merge->token;
  heap_push(room, (uint64_t)merge->rank << 32 | left);
}

// Merges in place, and moves what is left to `*end`, which is not after `symbols`.
static tensa_status merge_run(const model *self, model_room *room, token *symbols, uint32_t count,
                              token **end) {
  TENSA_TRY(RESERVE(room->links, count));
  TENSA_TRY(RESERVE(room->heap, 2 * (size_t)count)); // a merge takes one key and adds two
  bpe_link *links = room->links.items;
  for (uint32_t i = 0; i < count; i++) {
    links[i] = (bpe_link){.previous = i ? i - 1 : NO_LINK, .next = i + 1 < count ? i + 1 : NO_LINK};
    rank_pair(self, room, symbols, i);
  }
  while (room->heap.count > 0) {
    uint64_t key = heap_pop(room);
    uint32_t left = (uint32_t)key, right = links[left].next;
    if (links[left].rank != key >> 32) continue; // one of the two has been merged since
    symbols[left].id = links[left].merged;
    symbols[left].place.end = symbols[right].place.end;
    links[right].rank = NO_LINK;
    links[left].next = links[right].next;
    if (links[left].next != NO_LINK) links[links[left].next].previous = left;
    rank_pair(self, room, symbols, left);
    if (links[left].previous != NO_LINK) rank_pair(self, room, symbols, links[left].previous);
  }
  for (uint32_t i = 0; i != NO_LINK; i = links[i].next) *(*end)++ = symbols[i];
  return TENSA_OK;
}

// Merging keeps the first and last bytes of a run, so these tell whether any merge could ever join
// two tokens.
static bool may_join(const model *self, uint32_t left_id, uint32_t right_id) {
  utf8_text left = token_text(&self->tokens, left_id), right = token_text(&self->tokens, right_id);
  if (left.length == 0 || right.length == 0) return true;
  return self->bpe.may_join[(uint8_t)left.bytes[left.length - 1]][(uint8_t)right.bytes[0]];
}

// Llama 2 and Gemma have no pre-tokenizer, so their word is the whole text. Merging it in runs that
// cannot be joined keeps the heap small.
static tensa_status encode_bpe(const model *self, model_room *room, utf8_text word,
                               token_list *out) {
  uint32_t whole = self->bpe.ignores_merges ? find_token(&self->tokens, word) : NO_TOKEN;
  if (whole != NO_TOKEN) {
    APPEND(*out, (token){whole, {0, (uint32_t)word.length}});
    return TENSA_OK;
  }
  size_t first = out->count;
  TENSA_TRY(add_characters(self, room, word, out));
  if (out->count == first) return TENSA_OK;
  token *symbols = out->items, *kept_end = symbols + first;
  for (size_t start = first, end = first + 1; start < out->count; start = end++) {
    while (end < out->count && may_join(self, symbols[end - 1].id, symbols[end].id)) end++;
    TENSA_TRY(merge_run(self, room, symbols + start, (uint32_t)(end - start), &kept_end));
  }
  out->count = (size_t)(kept_end - symbols);
  return TENSA_OK;
}

// A merge is ["a", "b"], or "a b" in older files.
static bool split_merge(const json_t *merge, utf8_text halves[2]) {
  utf8_text both = text_of(merge);
  const char *space = memchr(both.bytes, ' ', both.length);
  size_t cut = space ? (size_t)(space - both.bytes) : 0;
  halves[0] = space ? text_part(both, 0, cut) : text_of(json_array_get(merge, 0));
  halves[1] = space ? text_part(both, cut + 1, both.length) : text_of(json_array_get(merge, 1));
  return halves[0].length > 0 && halves[1].length > 0;
}

static tensa_status read_merge(const json_t *merge, uint32_t rank, model_room *room, model *out) {
  utf8_text texts[3]; // left, right, merged
  if (!split_merge(merge, texts) || texts[1].length < out->prefix.length)
    return TENSA_REJECT("merge %u is not a pair of tokens", rank + 1);
  utf8_text parts[] = {texts[0], text_part(texts[1], out->prefix.length, texts[1].length)};
  TENSA_TRY(join(room, parts, 2, &texts[2]));
  uint32_t ids[3];
  for (int i = 0; i < 3; i++)
    if ((ids[i] = find_token(&out->tokens, texts[i])) == NO_TOKEN)
      return TENSA_REJECT("merge %u needs \"%s\", which is not in the vocabulary", rank + 1,
                          SHOWN(texts[i]));
  pair_entry *entry = NULL;
  TENSA_TRY(find_or_add_pair(&out->pairs, ids[0], ids[1], &entry));
  entry->rank = rank;
  entry->token = ids[2];
  out->bpe.may_join[(uint8_t)texts[0].bytes[texts[0].length - 1]][(uint8_t)texts[1].bytes[0]] =
      true;
  return TENSA_OK;
}

tensa_status read_bpe(const json_t *component, model *out) {
  const json_t *merges = setting(component, "merges");
  if (!json_is_array(merges)) return TENSA_REJECT("the model's \"merges\" must be a list");
  if (json_number_value(setting(component, "dropout")) != 0)
    return TENSA_REJECT("BPE's \"dropout\" is not supported");
  out->encode = encode_bpe;
  out->prefix = text_of(setting(component, "continuing_subword_prefix"));
  out->suffix = text_of(setting(component, "end_of_word_suffix"));
  out->bpe.drops_unknown = !setting(component, "unk_token");
  out->bpe.fuses_unknown = flag_setting(component, "fuse_unk", false);
  out->bpe.ignores_merges = flag_setting(component, "ignore_merges", false);
  TENSA_TRY(read_vocabulary(component, out));
  model_room room = {0};
  tensa_status status = reserve_pairs(&out->pairs, json_array_size(merges));
  for (uint32_t rank = 0; status == TENSA_OK && rank < json_array_size(merges); rank++)
    status = read_merge(json_array_get(merges, rank), rank, &room, out);
  model_room_release(&room);
  return status;
}
