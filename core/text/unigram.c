// Unigram: of all the ways to spell a word, the one whose tokens' scores have the highest sum,
// found by Viterbi's algorithm.
#include <float.h>
#include <math.h>

#include "text/model.h"

// A character that is no token scores this much below the worst token.
#define UNKNOWN_PENALTY 10.0

// Of two equal paths the first stays, which is the one with the longer last token.
static void offer(unigram_path *paths, size_t start, size_t end, uint32_t id, double score) {
  score += paths[start].score;
  if (paths[end].start == NO_TOKEN || score > paths[end].score)
    paths[end] = (unigram_path){score, id, (uint32_t)start};
}

// paths[n] becomes the best path through the first n bytes.
static void find_paths(const model *self, utf8_text word, unigram_path *paths) {
  for (size_t at = 0; at <= word.length; at++) paths[at] = (unigram_path){0, NO_TOKEN, NO_TOKEN};
  for (size_t start = 0, second = 0; start < word.length; start = second) {
    next_character(word, &second);
    bool is_known = false;
    uint32_t node = TRIE_ROOT;
    for (size_t end = start; end < word.length;) {
      const pair_entry *edge = find_pair(&self->pairs, node, (uint32_t)next_character(word, &end));
      if (!edge) break;
      node = edge->node;
      if (edge->token == NO_TOKEN) continue;
      offer(paths, start, end, edge->token, self->unigram.scores.items[edge->token]);
      is_known |= end == second;
    }
    if (!is_known) offer(paths, start, second, self->unknown, self->unigram.unknown_score);
  }
}

// For a run of unknown characters. Like its caller, it goes from the end to the start.
static tensa_status add_unknown_run(const model *self, utf8_text word, span run, token_list *out) {
  utf8_text text = text_part(word, run.start, run.end);
  uint32_t id = find_token(&self->tokens, text);
  if (id == NO_TOKEN && !has_byte_tokens(self, text)) return add_unknown(self, run, out);
  if (id != NO_TOKEN) APPEND(*out, (token){id, run});
  for (size_t at = text.length; id == NO_TOKEN && at > 0; at--)
    APPEND(*out, (token){self->byte_tokens[(uint8_t)text.bytes[at - 1]], run});
  return TENSA_OK;
}

static tensa_status encode_unigram(const model *self, model_room *room, utf8_text word,
                                   token_list *out) {
  TENSA_TRY(RESERVE(room->paths, word.length + 1));
  unigram_path *paths = room->paths.items;
  find_paths(self, word, paths);
  size_t first = out->count;
  for (span place = {0, (uint32_t)word.length}; place.end > 0; place.end = place.start) {
    uint32_t id = paths[place.end].id;
    place.start = paths[place.end].start;
    if (id != self->unknown) {
      APPEND(*out, (token){id, place});
      continue;
    }
    while (place.start > 0 && paths[place.start].id == id) place.start = paths[place.start].start;
    TENSA_TRY(add_unknown_run(self, word, place, out));
  }
  for (size_t left = first, right = out->count - 1; left < right; left++, right--) {
    token swapped = out->items[left];
    out->items[left] = out->items[right];
    out->items[right] = swapped;
  }
  return TENSA_OK;
}

// Hugging Face's JSON parser rounds a number's digits to a double before it divides them by a power
// of ten, which is often a bit off. That bit decides between "g gg" and "gg g", so this finds the
// digits that were written, the fewest that give `score`, and does the same.
static double as_hugging_face_reads(double score) {
  typedef unsigned __int128 wide;
  enum { MOST_DECIMALS = 22 }; // 10^22 is the last exact power
  int exponent = 0;
  wide scaled = (uint64_t)ldexp(frexp(fabs(score), &exponent), DBL_MANT_DIG), last_place = 1;
  double power = 1;
  // At each step, score * power is scaled / 2^shift.
  int shift = DBL_MANT_DIG - exponent;
  for (int decimals = 0; decimals <= MOST_DECIMALS && shift > 0 && shift < 100; decimals++) {
    wide unit = (wide)1 << shift, below = scaled & (unit - 1), digits = scaled >> shift;
    bool rounds_up = 2 * below + (digits & 1) > unit;
    if (2 * (rounds_up ? unit - below : below) < last_place)
      return copysign((double)(uint64_t)(digits + rounds_up) / power, score);
    scaled *= 5, last_place *= 5, power *= 10, shift--;
  }
  return score;
}

tensa_status read_unigram(const json_t *component, model *out) {
  const json_t *entries = setting(component, "vocab"), *unknown = setting(component, "unk_id");
  size_t count = json_array_size(entries);
  if (count == 0 || count > ID_LIMIT)
    return TENSA_REJECT("the model's \"vocab\" must be a list of 1 to %d tokens", ID_LIMIT);
  out->encode = encode_unigram;
  out->unknown = NO_TOKEN;
  if (unknown) TENSA_TRY(read_id(unknown, "\"unk_id\"", &out->unknown));
  if (unknown && out->unknown >= count) return TENSA_REJECT("\"unk_id\" is not in the vocabulary");
  TENSA_TRY(vocabulary_create(&out->tokens, count));
  TENSA_TRY(reserve_pairs(&out->pairs, 2 * count));
  double worst = INFINITY;
  for (uint32_t id = 0; id < count; id++) {
    const json_t *entry = json_array_get(entries, id);
    const json_t *text = json_array_get(entry, 0), *score = json_array_get(entry, 1);
    if (!json_is_string(text) || !json_is_number(score))
      return TENSA_REJECT("token %u is not a text and a score", id);
    TENSA_TRY(vocabulary_add(&out->tokens, text_of(text), id));
    TENSA_TRY(trie_add(&out->pairs, TRIE_ROOT, text_of(text), id));
    APPEND(out->unigram.scores, as_hugging_face_reads(json_number_value(score)));
    worst = fmin(worst, out->unigram.scores.items[id]);
  }
  out->unigram.unknown_score = worst - UNKNOWN_PENALTY;
  return TENSA_OK;
}
