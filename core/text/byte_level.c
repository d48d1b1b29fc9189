// A byte that is a visible Latin-1 character stands for itself. The other 68 are, in order, the
// characters from U+0100 on, so that a space is "Ġ".
#include "text/rewrite.h"

enum { DELETE = 0x7f, NO_BREAK_SPACE = 0xa0, SOFT_HYPHEN = 0xad };
enum { FOR_NUL = 0x100, FOR_DELETE = 0x121, FOR_SOFT_HYPHEN = 0x143 };

static int32_t character_of_byte(uint8_t byte) {
  if (byte <= ' ') return FOR_NUL + byte;
  if (byte >= DELETE && byte <= NO_BREAK_SPACE) return FOR_DELETE + byte - DELETE;
  return byte == SOFT_HYPHEN ? FOR_SOFT_HYPHEN : byte;
}

int byte_of_character(int32_t character) {
  if (character < FOR_NUL)
    return character_of_byte((uint8_t)character) == character ? character : -1;
  if (character < FOR_DELETE) return character - FOR_NUL;
  if (character < FOR_SOFT_HYPHEN) return character - FOR_DELETE + DELETE;
  return character == FOR_SOFT_HYPHEN ? SOFT_HYPHEN : -1;
}

tensa_status spell_bytes(const rewrite *step, rewrite_room *room, const passage *in, builder *out) {
  (void)step, (void)room;
  TENSA_TRY(builder_reserve(out, 2 * in->text.length));
  char *spelled = out->bytes.items;
  size_t end = out->bytes.count;
  for (size_t at = 0; at < in->text.length; at++) {
    int32_t character = character_of_byte((uint8_t)in->text.bytes[at]);
    U8_APPEND_UNSAFE(spelled, end, character);
    while (out->keeps_origins && out->origins.count < end)
      out->origins.items[out->origins.count++] = in->origins[at];
  }
  out->bytes.count = end;
  return TENSA_OK;
}
