#include "text/rewrite.h"

void rewrite_room_release(rewrite_room *room) {
  matcher_release(&room->matcher);
  free(room->characters.items);
  free(room->origins.items);
}

void rewrite_release(rewrite *step) {
  pattern_release(&step->pattern);
  free(step->precompiled.units);
}

tensa_status replace_matches(const rewrite *step, rewrite_room *room, const passage *in,
                             builder *out) {
  size_t done = 0;
  for (match found = {0};; done = found.end) {
    TENSA_TRY(next_match(&step->pattern, &room->matcher, in->text, &found));
    if (!found.is_found) break;
    TENSA_TRY(builder_copy(out, in, done, found.start));
    span origin = origin_at(in, found.end ? found.end - 1 : 0);
    if (found.end == 0) origin.end = origin.start;
    TENSA_TRY(builder_put(out, step->text, origin));
  }
  return builder_copy(out, in, done, in->text.length);
}

rewrite replacing(utf8_text literal, utf8_text replacement) {
  return (rewrite){.apply = replace_matches, .pattern.literal = literal, .text = replacement};
}

tensa_status read_replace(const json_t *component, rewrite *out) {
  out->apply = replace_matches;
  TENSA_TRY(text_setting(component, "content", &out->text));
  return read_pattern(component, &out->pattern);
}

tensa_status strip_spaces(const rewrite *step, rewrite_room *room, const passage *in,
                          builder *out) {
  (void)room;
  size_t start = step->strips_left ? spaces_end(in->text, 0) : 0, end = in->text.length;
  return builder_copy(out, in, start,
                      step->strips_right ? spaces_start(in->text, start, end) : end);
}

tensa_status prepend_text(const rewrite *step, rewrite_room *room, const passage *in,
                          builder *out) {
  (void)room;
  if (in->text.length > 0) TENSA_TRY(builder_put(out, step->text, origin_at(in, 0)));
  return builder_copy(out, in, 0, in->text.length);
}

tensa_status prepend_if_missing(const rewrite *step, rewrite_room *room, const passage *in,
                                builder *out) {
  if (starts_with(in->text, step->text)) return builder_copy(out, in, 0, in->text.length);
  return prepend_text(step, room, in, out);
}

tensa_status prepend_to_first(const rewrite *step, rewrite_room *room, const passage *in,
                              builder *out) {
  if (origin_at(in, 0).start > 0) return builder_copy(out, in, 0, in->text.length);
  return prepend_if_missing(step, room, in, out);
}

static tensa_status map_characters(const rewrite *step, rewrite_room *room, const passage *in,
                                   builder *out) {
  (void)room;
  utf8_text text = in->text;
  const int8_t *ascii = step->ascii;
  for (size_t at = 0; at < text.length;) {
    TENSA_TRY(builder_reserve(out, text.length - at));
    size_t start = at;
    for (char *next = out->bytes.items + out->bytes.count; at < text.length; at++) {
      if (!is_ascii(text.bytes[at]) || ascii[(uint8_t)text.bytes[at]] == NOT_SIMPLE) break;
      *next++ = (char)ascii[(uint8_t)text.bytes[at]];
    }
    builder_advance(out, in, start, at);
    if (at == text.length) break;
    span origin = origin_at(in, at);
    int32_t mapped[MOST_MAPPED];
    int count = step->map(next_character(text, &at), mapped);
    for (int i = 0; i < count; i++) TENSA_TRY(builder_put_character(out, mapped[i], origin));
  }
  return TENSA_OK;
}

rewrite mapping(character_map *map) {
  rewrite step = {.apply = map_characters, .map = map};
  for (int32_t character = 0; character < ASCII_COUNT; character++) {
    int32_t mapped[MOST_MAPPED];
    bool is_simple = map(character, mapped) == 1 && mapped[0] < ASCII_COUNT;
    step.ascii[character] = is_simple ? (int8_t)mapped[0] : NOT_SIMPLE;
  }
  return step;
}
