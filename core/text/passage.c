#include "text/passage.h"

#include "text/unicode.h"

// Unicode's own expansions stay below 12 times. Only a chain of replacements could go further.
enum { MOST_GROWTH = 64, SLACK_BYTES = 4096 };

size_t growth_limit(size_t length) {
  size_t most = MOST_GROWTH * length + SLACK_BYTES;
  return most < INT32_MAX ? most : INT32_MAX;
}

tensa_status builder_reserve(builder *out, size_t more) {
  if (out->bytes.count + more > out->most_bytes)
    return TENSA_REJECT("the tokenizer makes the text longer than %zu bytes", out->most_bytes);
  TENSA_TRY(RESERVE(out->bytes, more));
  return out->keeps_origins ? RESERVE(out->origins, more) : TENSA_OK;
}

void builder_advance(builder *out, const passage *source, size_t start, size_t end) {
  size_t length = end - start;
  out->bytes.count += length;
  if (!out->keeps_origins) return;
  memcpy(out->origins.items + out->origins.count, source->origins + start, length * sizeof(span));
  out->origins.count += length;
}

tensa_status builder_copy(builder *out, const passage *source, size_t start, size_t end) {
  if (start == end) return TENSA_OK;
  TENSA_TRY(builder_reserve(out, end - start));
  memcpy(out->bytes.items + out->bytes.count, source->text.bytes + start, end - start);
  builder_advance(out, source, start, end);
  return TENSA_OK;
}

tensa_status builder_put(builder *out, utf8_text text, span origin) {
  TENSA_TRY(builder_reserve(out, text.length));
  memcpy(out->bytes.items + out->bytes.count, text.bytes, text.length);
  out->bytes.count += text.length;
  for (size_t i = 0; out->keeps_origins && i < text.length; i++)
    out->origins.items[out->origins.count++] = origin;
  return TENSA_OK;
}

tensa_status builder_put_character(builder *out, int32_t character, span origin) {
  char bytes[U8_MAX_LENGTH];
  size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, character);
  return builder_put(out, (utf8_text){bytes, length}, origin);
}

void builder_release(builder *out) {
  free(out->bytes.items);
  free(out->origins.items);
}
