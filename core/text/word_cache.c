#include "text/word_cache.h"

#include <stdatomic.h>

#include "text/hash.h"

enum { SLOT_COUNT = 1 << 15, SLOTS_PER_WORD = 4, LINE_BYTES = 64 };
enum { FREE, CLAIMED, PUBLISHED };

typedef struct {
  atomic_uchar state;
  uint8_t length, count;
  char word[CACHED_WORD_BYTES];
  uint8_t starts[CACHED_TOKENS], ends[CACHED_TOKENS];
  uint32_t ids[CACHED_TOKENS];
} slot;

_Static_assert(sizeof(slot) == LINE_BYTES, "a slot is a cache line");

// calloc leaves the pages untouched until they are used, but does not align them to a line.
struct word_cache {
  slot *slots;
  char memory[(SLOT_COUNT + SLOTS_PER_WORD) * sizeof(slot)];
};

word_cache *word_cache_create(void) {
  word_cache *cache = calloc(1, sizeof *cache);
  if (cache) cache->slots = (slot *)(cache->memory + -(uintptr_t)cache->memory % LINE_BYTES);
  return cache;
}

static slot *first_slot(const word_cache *cache, utf8_text word) {
  return &cache->slots[hash_text(word, 0) % SLOT_COUNT];
}

size_t recall_word(const word_cache *cache, utf8_text word, token tokens[CACHED_TOKENS]) {
  if (word.length > CACHED_WORD_BYTES) return 0;
  for (slot *at = first_slot(cache, word), *end = at + SLOTS_PER_WORD; at < end; at++) {
    if (atomic_load_explicit(&at->state, memory_order_acquire) != PUBLISHED) break;
    if (!same_text((utf8_text){at->word, at->length}, word)) continue;
    for (size_t i = 0; i < at->count; i++)
      tokens[i] = (token){at->ids[i], {at->starts[i], at->ends[i]}};
    return at->count;
  }
  return 0;
}

void remember_word(word_cache *cache, utf8_text word, const token *tokens, size_t count) {
  if (word.length > CACHED_WORD_BYTES || count == 0 || count > CACHED_TOKENS) return;
  for (slot *at = first_slot(cache, word), *end = at + SLOTS_PER_WORD; at < end; at++) {
    // Looking first spares the other threads' copies of a line that is taken.
    unsigned char state = atomic_load_explicit(&at->state, memory_order_relaxed);
    if (state != FREE || !atomic_compare_exchange_strong(&at->state, &state, CLAIMED)) continue;
    at->length = (uint8_t)word.length;
    at->count = (uint8_t)count;
    memcpy(at->word, word.bytes, word.length);
    for (size_t i = 0; i < count; i++) {
      at->ids[i] = tokens[i].id;
      at->starts[i] = (uint8_t)tokens[i].place.start;
      at->ends[i] = (uint8_t)tokens[i].place.end;
    }
    atomic_store_explicit(&at->state, PUBLISHED, memory_order_release);
    return;
  }
}
