// SentencePiece's normalizer. Its map is base64 of: the size of a trie in bytes; the trie, a double
// array of 32-bit units over UTF-8; and the replacements that it points to, each ending in a zero.
#include <endian.h>

#include "text/rewrite.h"

// Hugging Face looks up a grapheme cluster of this many bytes as a whole, and a longer one by its
// characters.
enum { LONGEST_WHOLE_CLUSTER = 5 };

static uint32_t unit_label(uint32_t unit) { return unit & 0x800000ffU; }
static uint32_t unit_offset(uint32_t unit) { return unit >> 10 << ((unit & 0x200U) >> 6); }
static bool unit_has_leaf(uint32_t unit) { return unit & 0x100U; }
static uint32_t leaf_value(uint32_t unit) { return unit & 0x7fffffffU; }

// What replaces the shortest prefix of `text` that is in the map. `bytes` is NULL if none is.
static utf8_text look_up(const rewrite *step, utf8_text text) {
  const uint32_t *units = step->precompiled.units;
  utf8_text replacements = step->precompiled.replacements;
  size_t node = unit_offset(units[0]);
  for (size_t at = 0; at < text.length && text.bytes[at]; at++) {
    uint8_t byte = (uint8_t)text.bytes[at];
    node ^= byte;
    if (node >= step->precompiled.count || unit_label(units[node]) != byte) break;
    bool has_leaf = unit_has_leaf(units[node]);
    node ^= unit_offset(units[node]);
    if (!has_leaf) continue;
    size_t start = node < step->precompiled.count ? leaf_value(units[node]) : SIZE_MAX;
    if (start >= replacements.length || U8_IS_TRAIL(replacements.bytes[start])) break;
    const char *replacement = replacements.bytes + start;
    return (utf8_text){replacement, strnlen(replacement, replacements.length - start)};
  }
  return (utf8_text){0};
}

// Each new character takes the place of an old one, and any more take that of the last.
static tensa_status put_replacement(const passage *old, utf8_text replacement, builder *out) {
  for (size_t at = 0, old_at = 0; at < replacement.length;) {
    span origin = origin_at(old, old_at < old->text.length ? old_at : old_at - 1);
    TENSA_TRY(builder_put_character(out, next_character(replacement, &at), origin));
    if (old_at < old->text.length) next_character(old->text, &old_at);
  }
  return TENSA_OK;
}

static tensa_status map_cluster(const rewrite *step, const passage *cluster, builder *out) {
  if (cluster->text.length <= LONGEST_WHOLE_CLUSTER) {
    utf8_text replacement = look_up(step, cluster->text);
    if (replacement.bytes) return put_replacement(cluster, replacement, out);
  }
  for (size_t start = 0, end = 0; start < cluster->text.length; start = end) {
    next_character(cluster->text, &end);
    passage character = passage_part(cluster, start, end);
    utf8_text replacement = look_up(step, character.text);
    TENSA_TRY(replacement.bytes ? put_replacement(&character, replacement, out)
                                : builder_copy(out, cluster, start, end));
  }
  return TENSA_OK;
}

static tensa_status apply_map(const rewrite *step, rewrite_room *room, const passage *in,
                              builder *out) {
  (void)room;
  utf8_text text = in->text;
  for (size_t at = 0; at < text.length;) {
    size_t start = at;
    // A character before one that is not ASCII may be the start of a cluster.
    while (at + 1 < text.length && is_ascii(text.bytes[at]) && is_ascii(text.bytes[at + 1]) &&
           step->ascii[(uint8_t)text.bytes[at]] != NOT_SIMPLE)
      at++;
    TENSA_TRY(builder_copy(out, in, start, at));
    passage cluster = passage_part(in, at, cluster_end(text, at));
    TENSA_TRY(map_cluster(step, &cluster, out));
    at += cluster.text.length;
  }
  return TENSA_OK;
}

// Returns the number of bytes, or 0 if the text is not base64.
static size_t decode_base64(utf8_text text, uint8_t *bytes) {
  static const char digits[64] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  size_t count = 0;
  uint32_t bits = 0, bit_count = 0;
  for (size_t at = 0; at < text.length && text.bytes[at] != '='; at++) {
    const char *digit = memchr(digits, text.bytes[at], sizeof digits);
    if (!digit) return 0;
    bits = bits << 6 | (uint32_t)(digit - digits);
    bit_count += 6;
    if (bit_count >= 8) bytes[count++] = (uint8_t)(bits >> (bit_count -= 8));
  }
  return count;
}

tensa_status read_precompiled(const json_t *component, rewrite *out) {
  utf8_text encoded;
  TENSA_TRY(text_setting(component, "precompiled_charsmap", &encoded));
  uint32_t *units = calloc(encoded.length / sizeof *units + 1, sizeof *units);
  if (!units) return NO_MEMORY;
  out->apply = apply_map;
  out->precompiled.units = units;
  utf8_text map = {(const char *)units, decode_base64(encoded, (uint8_t *)units)};
  size_t count = le32toh(units[0]) / sizeof *units, trie_end = (1 + count) * sizeof *units;
  if (count == 0 || trie_end > map.length) return TENSA_REJECT("the precompiled map is damaged");
  for (size_t i = 0; i < count; i++) units[i] = le32toh(units[i + 1]);
  out->precompiled.count = count;
  out->precompiled.replacements = text_part(map, trie_end, map.length);
  if (valid_length(out->precompiled.replacements) < map.length - trie_end)
    return TENSA_REJECT("the precompiled map is not UTF-8");
  for (int code = 0; code < ASCII_COUNT; code++) {
    char byte = (char)code;
    bool is_kept = byte != '\r' && !look_up(out, (utf8_text){&byte, 1}).bytes; // CR LF is a cluster
    out->ascii[code] = is_kept ? (int8_t)code : NOT_SIMPLE;
  }
  return TENSA_OK;
}
