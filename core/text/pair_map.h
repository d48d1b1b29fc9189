// A hash table from two numbers to two numbers. It holds BPE's merges, and the edges of tries.
#ifndef TENSA_TEXT_PAIR_MAP_H
#define TENSA_TEXT_PAIR_MAP_H

#include "text/hash.h"
#include "text/unicode.h"

#define NO_TOKEN UINT32_MAX

typedef struct {
  uint64_t key; // 0 in a free slot
  union {
    uint32_t rank; // of a merge
    uint32_t node; // that an edge leads to
  };
  uint32_t token;
} pair_entry;

// A zeroed map is empty, and free(map.slots) releases one.
typedef struct {
  pair_entry *slots;
  size_t count, mask;
} pair_map;

static inline uint64_t pair_key(uint32_t first, uint32_t second) {
  return ~((uint64_t)first << 32 | second);
}

// The key's slot, or the free one where it belongs. The table's address seeds the hash, so that a
// file cannot choose keys that collide.
static inline pair_entry *pair_slot(const pair_map *map, uint64_t key) {
  size_t at = mix_bits(mix_bits(key ^ (uintptr_t)map->slots)) & map->mask;
  while (map->slots[at].key && map->slots[at].key != key) at = (at + 1) & map->mask;
  return &map->slots[at];
}

static inline const pair_entry *find_pair(const pair_map *map, uint32_t first, uint32_t second) {
  const pair_entry *entry = map->slots ? pair_slot(map, pair_key(first, second)) : NULL;
  return entry && entry->key ? entry : NULL;
}

tensa_status reserve_pairs(pair_map *map, size_t count);

// A new entry has NO_TOKEN, and a `node` of its own.
tensa_status find_or_add_pair(pair_map *map, uint32_t first, uint32_t second, pair_entry **out);

// A trie is a map from a node and a character to the next node, and the token that ends there.
enum { TRIE_ROOT, SECOND_TRIE_ROOT, FIRST_TRIE_NODE };

tensa_status trie_add(pair_map *trie, uint32_t root, utf8_text text, uint32_t token);

// The longest token that starts at `*at`, which moves past it; or NO_TOKEN.
uint32_t trie_longest(const pair_map *trie, uint32_t root, utf8_text text, size_t *at);

#endif
