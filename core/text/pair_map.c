#include "text/pair_map.h"

static size_t room_in(size_t slot_count) { return slot_count / 3 * 2; }

tensa_status reserve_pairs(pair_map *map, size_t count) {
  if (count <= room_in(map->mask + 1)) return TENSA_OK;
  size_t size = 16;
  while (room_in(size) < count) size *= 2;
  pair_map grown = {calloc(size, sizeof(pair_entry)), map->count, size - 1};
  if (!grown.slots) return NO_MEMORY;
  for (size_t i = 0; map->slots && i <= map->mask; i++)
    if (map->slots[i].key) *pair_slot(&grown, map->slots[i].key) = map->slots[i];
  free(map->slots);
  *map = grown;
  return TENSA_OK;
}

tensa_status find_or_add_pair(pair_map *map, uint32_t first, uint32_t second, pair_entry **out) {
  TENSA_TRY(reserve_pairs(map, map->count + 1));
  uint64_t key = pair_key(first, second);
  *out = pair_slot(map, key);
  if (!(*out)->key) **out = (pair_entry){key, {FIRST_TRIE_NODE + (uint32_t)map->count++}, NO_TOKEN};
  return TENSA_OK;
}

tensa_status trie_add(pair_map *trie, uint32_t root, utf8_text text, uint32_t token) {
  pair_entry *edge = NULL;
  for (size_t at = 0; at < text.length;) {
    uint32_t node = edge ? edge->node : root;
    TENSA_TRY(find_or_add_pair(trie, node, (uint32_t)next_character(text, &at), &edge));
  }
  if (edge) edge->token = token;
  return TENSA_OK;
}

uint32_t trie_longest(const pair_map *trie, uint32_t root, utf8_text text, size_t *at) {
  uint32_t token = NO_TOKEN, node = root;
  for (size_t end = *at; end < text.length;) {
    const pair_entry *edge = find_pair(trie, node, (uint32_t)next_character(text, &end));
    if (!edge) break;
    node = edge->node;
    if (edge->token == NO_TOKEN) continue;
    token = edge->token;
    *at = end;
  }
  return token;
}
