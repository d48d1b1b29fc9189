#include "text/normalizer.h"

enum { REPLACEMENT_CHARACTER = 0xfffd, DOTTED_CAPITAL_I = 0x130, DOT_ABOVE = 0x307 };

static int clean(int32_t character, int32_t mapped[MOST_MAPPED]) {
  bool is_layout = character == '\t' || character == '\n' || character == '\r';
  mapped[0] = is_space(character) ? ' ' : character;
  return is_layout || !(character == REPLACEMENT_CHARACTER || is_control(character));
}

static int space_ideograph(int32_t character, int32_t mapped[MOST_MAPPED]) {
  mapped[0] = mapped[1] = character;
  if (!is_ideograph(character)) return 1;
  mapped[0] = mapped[2] = ' ';
  return 3;
}

static int drop_nonspacing_mark(int32_t character, int32_t mapped[MOST_MAPPED]) {
  mapped[0] = character;
  return !is_nonspacing_mark(character);
}

static int drop_mark(int32_t character, int32_t mapped[MOST_MAPPED]) {
  mapped[0] = character;
  return !is_mark(character);
}

static int lowercase(int32_t character, int32_t mapped[MOST_MAPPED]) {
  mapped[0] = u_tolower(character);
  mapped[1] = DOT_ABOVE;
  return character == DOTTED_CAPITAL_I ? 2 : 1;
}

// SentencePiece's cleaning for machine translation.
static int clean_for_translation(int32_t character, int32_t mapped[MOST_MAPPED]) {
  static const int32_t spaces[] = {'\t',   '\n',   '\f',   '\r',   0x1680, 0x200b, 0x200c, 0x200d,
                                   0x200e, 0x200f, 0x2028, 0x2029, 0x2581, 0xfeff, 0xfffd};
  mapped[0] = character;
  for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++)
    if (character == spaces[i]) mapped[0] = ' ';
  bool is_dropped = character == 0x7f || character == 0x8f || character == 0x9f;
  return !is_dropped && (mapped[0] == 0 || mapped[0] >= ' ');
}

static tensa_status add(normalizer *self, rewrite step) {
  if (self->count == MOST_STEPS) return too_many_steps();
  APPEND(*self, step);
  return TENSA_OK;
}

static tensa_status add_normal_form(normalizer *self, const char *name) {
  rewrite step = {0};
  TENSA_TRY(normal_form(name, &step));
  return add(self, step);
}

static tensa_status read_bert(const json_t *component, normalizer *self) {
  bool lowers = flag_setting(component, "lowercase", true);
  if (flag_setting(component, "clean_text", true)) TENSA_TRY(add(self, mapping(clean)));
  if (flag_setting(component, "handle_chinese_chars", true))
    TENSA_TRY(add(self, mapping(space_ideograph)));
  if (flag_setting(component, "strip_accents", lowers)) {
    TENSA_TRY(add_normal_form(self, "NFD"));
    TENSA_TRY(add(self, mapping(drop_nonspacing_mark)));
  }
  return lowers ? add(self, mapping(lowercase)) : TENSA_OK;
}

static tensa_status read_step(const json_t *component, void *stage) {
  static const char *const forms[] = {"NFC", "NFD", "NFKC", "NFKD", NULL};
  normalizer *self = stage;
  for (const char *const *form = forms; *form; form++)
    if (has_type(component, *form)) return add_normal_form(self, *form);
  if (has_type(component, "BertNormalizer")) return read_bert(component, self);
  if (has_type(component, "Lowercase")) return add(self, mapping(lowercase));
  if (has_type(component, "StripAccents")) return add(self, mapping(drop_mark));
  if (has_type(component, "Nmt")) return add(self, mapping(clean_for_translation));
  if (has_type(component, "ByteLevel")) return add(self, (rewrite){.apply = spell_bytes});
  if (has_type(component, "Strip"))
    return add(self, (rewrite){.apply = strip_spaces,
                               .strips_left = flag_setting(component, "strip_left", true),
                               .strips_right = flag_setting(component, "strip_right", true)});
  // The rest are filled in place, so that the list owns what they allocate even if they fail.
  TENSA_TRY(add(self, (rewrite){0}));
  rewrite *step = &self->items[self->count - 1];
  if (has_type(component, "Replace")) return read_replace(component, step);
  if (has_type(component, "Precompiled")) return read_precompiled(component, step);
  if (!has_type(component, "Prepend")) return unsupported("normalizer", component);
  step->apply = prepend_text;
  return text_setting(component, "prepend", &step->text);
}

tensa_status read_normalizer(const json_t *component, normalizer *out) {
  return read_components(component, "normalizers", read_step, out);
}

void normalizer_release(normalizer *self) {
  for (size_t i = 0; i < self->count; i++) rewrite_release(&self->items[i]);
  free(self->items);
}

tensa_status normalize(const normalizer *self, rewrite_room *room, builder builders[2],
                       passage *text) {
  size_t most_bytes = growth_limit(text->text.length);
  for (size_t i = 0; i < self->count && text->text.length > 0; i++) {
    builder *out = &builders[i % 2];
    builder_restart(out, text->origins != NULL, most_bytes);
    TENSA_TRY(self->items[i].apply(&self->items[i], room, text, out));
    *text = built_passage(out);
  }
  return TENSA_OK;
}
