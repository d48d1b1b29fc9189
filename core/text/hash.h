// Hashes for the tables of a tokenizer.
#ifndef TENSA_TEXT_HASH_H
#define TENSA_TEXT_HASH_H

#include "text/passage.h"

static inline uint64_t mix_bits(uint64_t bits) {
  unsigned __int128 product = (unsigned __int128)bits * 0x9e3779b97f4a7c15U;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t load_four(const char *bytes) {
  uint32_t bits = 0;
  memcpy(&bits, bytes, sizeof bits);
  return bits;
}

// The last bytes are read in loads that overlap, since a loop over them would be mispredicted.
static inline uint32_t hash_text(utf8_text text, uint64_t seed) {
  const char *at = text.bytes, *end = at + text.length;
  uint64_t hash = mix_bits(seed + text.length), last = 0;
  for (; end - at > 8; at += 8) hash = mix_bits(hash ^ load_four(at) ^ load_four(at + 4) << 32);
  if (end - at >= 4)
    last = load_four(at) | load_four(end - 4) << 32;
  else if (end > at)
    last = (uint8_t)at[0] | (uint8_t)at[(end - at) / 2] << 8 | (uint8_t)end[-1] << 16;
  return (uint32_t)mix_bits(mix_bits(hash ^ last));
}

#endif
