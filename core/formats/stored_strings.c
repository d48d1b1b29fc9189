// Strings as NumPy stores them: all of one width, padded with zeros, in bytes or in UTF-32.
#include <inttypes.h>
#include <string.h>

#include "base/integers.h"
#include "formats/stored.h"
#include "io/utf8.h"
#include "tensa/copy.h"
#include "tensa/strings.h"

enum { READ_BYTES = 1 << 20 };

tensa_status stored_measure_strings(const tensa_tensor *tensor, stored_tensor *stored) {
  TENSA_SCOPED tensa_tensor copy = {0};
  TENSA_TRY(tensa_clone(tensor, &copy));
  const tensa_string *strings = tensa_host_data(&copy);
  int64_t most_bytes = 1, most_characters = 1;
  stored->is_utf32 = true;
  for (int64_t at = 0, count = tensa_element_count(&copy.shape); at < count; at++) {
    const char *bytes = tensa_string_bytes(&strings[at]);
    size_t length = tensa_string_length(&strings[at]);
    if (length > 0 && bytes[length - 1] == '\0')
      return TENSA_REJECT("element %" PRId64 " ends in a zero byte, which NumPy's formats drop",
                          at + 1);
    int64_t characters = utf8_length(bytes, length);
    stored->is_utf32 &= characters >= 0;
    most_bytes = larger(most_bytes, (int64_t)length);
    most_characters = larger(most_characters, characters);
  }
  stored->string_bytes = stored->is_utf32 ? 4 * most_characters : most_bytes;
  return TENSA_OK;
}

static bool encode(const tensa_string *string, const stored_tensor *stored, char *field) {
  const char *bytes = tensa_string_bytes(string), *end = bytes + tensa_string_length(string);
  for (int64_t filled = 0, unit = stored->is_utf32 ? 4 : 1; bytes < end; filled += unit) {
    uint32_t code = (uint8_t)*bytes;
    size_t count = stored->is_utf32 ? utf8_decode(bytes, (size_t)(end - bytes), &code) : 1;
    if (count == 0 || filled == stored->string_bytes) return false;
    memcpy(field + filled, &code, (size_t)unit);
    bytes += count;
  }
  return true;
}

tensa_status stored_encode_strings(const tensa_tensor *tensor, const stored_tensor *stored,
                                   tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor copy = {0};
  TENSA_TRY(tensa_clone(tensor, &copy));
  int64_t count = tensa_element_count(&copy.shape), width = stored->string_bytes;
  TENSA_TRY(tensa_empty(&(tensa_shape){2, {count, width}}, TENSA_UINT8, tensa_cpu(), out));
  const tensa_string *strings = tensa_host_data(&copy);
  char *fields = memset(tensa_host_data(out), 0, (size_t)(count * width));
  for (int64_t at = 0; at < count; at++)
    if (!encode(&strings[at], stored, fields + at * width))
      return TENSA_REJECT("the strings were changed while they were being saved");
  return TENSA_OK;
}

// UTF-8 is never longer than UTF-32, so it can take its place in the field.
static tensa_status decode(char *field, const stored_tensor *stored, tensa_string *out) {
  size_t length = (size_t)stored->string_bytes, unit = stored->is_utf32 ? 4 : 1;
  while (length > 0 && field[length - 1] == '\0') length--;
  if (unit == 1) return tensa_string_store(out, field, length);
  size_t written = 0;
  for (size_t at = 0; at < length; at += unit) {
    uint32_t code = 0;
    memcpy(&code, field + at, unit);
    if (stored->big_endian) code = __builtin_bswap32(code);
    if (code > LAST_CODE_POINT)
      return TENSA_FAIL(TENSA_FILE_ERROR, "damaged: 0x%" PRIx32 " is not a character", code);
    written += utf8_encode(code, field + written);
  }
  return tensa_string_store(out, field, written);
}

tensa_status stored_read_strings(const stored_tensor *stored, byte_source *source,
                                 const tensa_tensor *out) {
  int64_t count = tensa_element_count(&out->shape), width = stored->string_bytes;
  int64_t step = smaller(larger(READ_BYTES / width, 1), count);
  TENSA_SCOPED tensa_tensor buffer = {0};
  TENSA_TRY(tensa_empty(&(tensa_shape){2, {step, width}}, TENSA_UINT8, tensa_cpu(), &buffer));
  tensa_string *strings = tensa_host_data(out);
  char *fields = tensa_host_data(&buffer);
  for (int64_t at = 0; at < count; at++) {
    if (at % step == 0)
      TENSA_TRY(source_read(source, fields, smaller(step, count - at) * width, "the data"));
    TENSA_TRY(decode(fields + at % step * width, stored, &strings[at]));
  }
  return TENSA_OK;
}
