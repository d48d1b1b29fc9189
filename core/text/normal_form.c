// Unicode's normal forms, from ICU's tables. ICU's own normalizer cannot say which character came
// from which, and takes quadratic time on a long run of marks.
#include <unicode/utf16.h>

#include "text/rewrite.h"

static tensa_status add_character(const rewrite *step, rewrite_room *room, int32_t character,
                                  span origin) {
  uint8_t class = unorm2_getCombiningClass(step->form, character);
  if (class && !is_in_version(character, NORMAL_FORMS_VERSION)) class = 0;
  uint32_t order = (uint32_t)room->characters.count;
  APPEND(room->characters, (decomposed_character){character, order, 1, class});
  APPEND(room->origins, origin);
  return TENSA_OK;
}

static tensa_status decompose(const rewrite *step, rewrite_room *room, int32_t character,
                              span origin) {
  enum { CAPACITY = 32 }; // the longest has 18
  UChar units[CAPACITY];
  UErrorCode error = U_ZERO_ERROR;
  int32_t length = unorm2_getDecomposition(step->form, character, units, CAPACITY, &error);
  if (U_FAILURE(error)) return NO_MEMORY;
  if (length < 0 || !is_in_version(character, NORMAL_FORMS_VERSION))
    return add_character(step, room, character, origin);
  for (int32_t at = 0; at < length;) {
    U16_NEXT_UNSAFE(units, at, character);
    TENSA_TRY(add_character(step, room, character, origin));
  }
  return TENSA_OK;
}

static int by_class(const void *first, const void *second) {
  const decomposed_character *a = first, *b = second;
  if (a->combining_class != b->combining_class) return a->combining_class - b->combining_class;
  return (a->order > b->order) - (a->order < b->order);
}

static void order_marks(decomposed_character *characters, size_t count) {
  for (size_t start = 0, end = 0; start < count; start = end + 1) {
    for (end = start; end < count && characters[end].combining_class;) end++;
    if (end - start > 1) qsort(characters + start, end - start, sizeof *characters, by_class);
  }
}

// Returns how many characters are left.
static size_t compose(const UNormalizer2 *form, decomposed_character *characters, size_t count) {
  decomposed_character *starter = NULL;
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    decomposed_character next = characters[i];
    bool reaches = starter && (starter == &characters[kept - 1] ||
                               characters[kept - 1].combining_class < next.combining_class);
    int32_t composite = reaches ? unorm2_composePair(form, starter->character, next.character) : -1;
    if (composite >= 0 && is_in_version(composite, NORMAL_FORMS_VERSION)) {
      starter->character = composite;
      starter->parts++;
      continue;
    }
    if (next.combining_class == 0) starter = &characters[kept];
    characters[kept++] = next;
  }
  return kept;
}

static tensa_status normalize_run(const rewrite *step, rewrite_room *room, const passage *run,
                                  builder *out) {
  room->characters.count = room->origins.count = 0;
  for (size_t at = 0; at < run->text.length;) {
    span origin = origin_at(run, at);
    TENSA_TRY(decompose(step, room, next_character(run->text, &at), origin));
  }
  decomposed_character *characters = room->characters.items;
  size_t count = room->characters.count;
  order_marks(characters, count);
  if (step->composes) count = compose(step->form, characters, count);
  for (size_t i = 0, part = 0; i < count; part += characters[i++].parts)
    TENSA_TRY(builder_put_character(out, characters[i].character, room->origins.items[part]));
  return TENSA_OK;
}

// ASCII is normal as it is, but its last character may combine with what follows.
static tensa_status normalize_form(const rewrite *step, rewrite_room *room, const passage *in,
                                   builder *out) {
  utf8_text text = in->text;
  for (size_t done = 0, at = 0; done < text.length; done = at) {
    while (at < text.length && is_ascii(text.bytes[at])) at++;
    size_t start = at > done && at < text.length ? at - 1 : at;
    TENSA_TRY(builder_copy(out, in, done, start));
    while (at < text.length && !is_ascii(text.bytes[at])) at++;
    passage run = passage_part(in, start, at);
    TENSA_TRY(normalize_run(step, room, &run, out));
  }
  return TENSA_OK;
}

tensa_status normal_form(const char *name, rewrite *out) {
  UErrorCode error = U_ZERO_ERROR;
  out->apply = normalize_form;
  out->form = strchr(name, 'K') ? unorm2_getNFKCInstance(&error) : unorm2_getNFCInstance(&error);
  out->composes = strchr(name, 'C') != NULL;
  return U_FAILURE(error) ? TENSA_REJECT("ICU has no %s: %s", name, u_errorName(error)) : TENSA_OK;
}
