#include "text/unicode.h"

enum { BERT_VERSION = 8 };

size_t valid_length(utf8_text text) {
  for (int32_t at = 0, length = (int32_t)text.length; at < length;) {
    int32_t start = at, character = 0;
    U8_NEXT(text.bytes, at, length, character);
    if (character < 0) return (size_t)start;
  }
  return text.length;
}

bool is_in_version(int32_t character, int version) {
  UVersionInfo age;
  u_charAge(character, age);
  return age[0] > 0 && age[0] <= version;
}

// The few characters that have since moved to another category.
static const struct {
  int32_t character;
  int last_version;
  uint32_t category;
} former_categories[] = {
    {0x166d, 11, U_GC_PO_MASK}, {0x1734, 13, U_GC_MN_MASK},  {0x1885, 8, U_GC_LO_MASK},
    {0x1886, 8, U_GC_LO_MASK},  {0x1cf2, 11, U_GC_MC_MASK},  {0x1cf3, 11, U_GC_MC_MASK},
    {0xa9bd, 11, U_GC_MC_MASK}, {0x111c9, 10, U_GC_PO_MASK}, {0x1171e, 15, U_GC_MN_MASK},
};

static bool had_category(int32_t character, uint32_t categories, int version) {
  size_t count = sizeof former_categories / sizeof *former_categories;
  for (size_t i = 0; i < count && former_categories[i].character <= character; i++)
    if (former_categories[i].character == character && version <= former_categories[i].last_version)
      return former_categories[i].category & categories;
  return (U_GET_GC_MASK(character) & categories) && is_in_version(character, version);
}

bool is_space(int32_t character) { return u_isUWhiteSpace(character); }
bool is_numeric(int32_t character) { return U_GET_GC_MASK(character) & U_GC_N_MASK; }

bool is_word_character(int32_t character) {
  return (U_GET_GC_MASK(character) & (U_GC_M_MASK | U_GC_ND_MASK | U_GC_PC_MASK)) ||
         u_isUAlphabetic(character) || u_hasBinaryProperty(character, UCHAR_JOIN_CONTROL);
}

// In ASCII, symbols count too.
bool is_punctuation(int32_t character) {
  uint32_t symbols = character < ASCII_COUNT ? U_GC_S_MASK : 0;
  return had_category(character, U_GC_P_MASK | symbols, BERT_VERSION);
}

bool is_control(int32_t character) {
  return had_category(character, U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK, BERT_VERSION);
}

bool is_nonspacing_mark(int32_t character) {
  return had_category(character, U_GC_MN_MASK, BERT_VERSION);
}

bool is_mark(int32_t character) {
  return had_category(character, U_GC_M_MASK, NORMAL_FORMS_VERSION);
}

// BERT's list of Chinese characters. That it starts extension E at U+2B920 is Hugging Face's
// choice.
bool is_ideograph(int32_t character) {
  static const int32_t ranges[][2] = {{0x3400, 0x4dbf},   {0x4e00, 0x9fff},   {0xf900, 0xfaff},
                                      {0x20000, 0x2a6df}, {0x2a700, 0x2b81f}, {0x2b920, 0x2ceaf},
                                      {0x2f800, 0x2fa1f}};
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges && ranges[i][0] <= character; i++)
    if (character <= ranges[i][1]) return true;
  return false;
}

size_t spaces_end(utf8_text text, size_t at) {
  for (size_t next = at; next < text.length && is_space(next_character(text, &next));) at = next;
  return at;
}

size_t spaces_start(utf8_text text, size_t earliest, size_t at) {
  for (size_t next = at; next > earliest && is_space(previous_character(text, &next));) at = next;
  return at;
}

static int break_class(int32_t character) {
  return u_getIntPropertyValue(character, UCHAR_GRAPHEME_CLUSTER_BREAK);
}

static bool stands_alone(int class) {
  return class == U_GCB_CONTROL || class == U_GCB_CR || class == U_GCB_LF;
}

static bool is_pictograph(int32_t character) {
  return u_hasBinaryProperty(character, UCHAR_EXTENDED_PICTOGRAPHIC);
}

// The rules of UAX #29, but for those on jamo, flags and conjuncts: no precompiled map has an entry
// that they could change. ICU's own iterator would be made anew for each thread and each text.
size_t cluster_end(utf8_text text, size_t at) {
  int32_t base = next_character(text, &at);
  for (int before = break_class(base); at < text.length;) {
    size_t next = at;
    int32_t character = next_character(text, &next);
    int after = break_class(character);
    if (before == U_GCB_CR && after == U_GCB_LF) return next;
    if (stands_alone(before) || stands_alone(after)) break;
    bool extends = after == U_GCB_EXTEND || after == U_GCB_ZWJ || after == U_GCB_SPACING_MARK;
    bool joins = before == U_GCB_ZWJ && is_pictograph(base) && is_pictograph(character);
    if (!extends && !joins && before != U_GCB_PREPEND) break;
    before = after;
    at = next;
  }
  return at;
}
