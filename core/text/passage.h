// UTF-8 text on its way through a tokenizer, which remembers where each of its bytes came from.
#ifndef TENSA_TEXT_PASSAGE_H
#define TENSA_TEXT_PASSAGE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "text/list.h"

typedef struct {
  const char *bytes;
  size_t length;
} utf8_text;

#define LITERAL(text) ((utf8_text){text, sizeof(text) - 1})

// Bytes from `start` up to `end`, counted from 0.
typedef struct {
  uint32_t start, end;
} span;

typedef struct {
  utf8_text text;
  const span *origins; // for each byte, its character in the user's text; NULL if none is needed
} passage;

static inline utf8_text text_part(utf8_text text, size_t start, size_t end) {
  return (utf8_text){text.bytes + start, end - start};
}

static inline bool starts_with(utf8_text text, utf8_text prefix) {
  return text.length >= prefix.length && memcmp(text.bytes, prefix.bytes, prefix.length) == 0;
}

static inline bool same_text(utf8_text a, utf8_text b) {
  return a.length == b.length && starts_with(a, b);
}

static inline passage passage_part(const passage *whole, size_t start, size_t end) {
  return (passage){text_part(whole->text, start, end),
                   whole->origins ? whole->origins + start : NULL};
}

static inline span origin_at(const passage *source, size_t at) {
  return source->origins ? source->origins[at] : (span){0};
}

// A passage that is being written.
typedef struct {
  LIST(char) bytes;
  LIST(span) origins;
  bool keeps_origins;
  size_t most_bytes;
} builder;

// How long the steps of a tokenizer may make a text of this length.
size_t growth_limit(size_t length);

static inline void builder_restart(builder *out, bool keeps_origins, size_t most_bytes) {
  out->bytes.count = out->origins.count = 0;
  out->keeps_origins = keeps_origins;
  out->most_bytes = most_bytes;
}

static inline passage built_passage(const builder *out) {
  return (passage){{out->bytes.count ? out->bytes.items : "", out->bytes.count},
                   out->keeps_origins ? out->origins.items : NULL};
}

tensa_status builder_reserve(builder *out, size_t more);

// Counts the bytes that the caller has written into reserved room, one for each of the source's.
void builder_advance(builder *out, const passage *source, size_t start, size_t end);

tensa_status builder_copy(builder *out, const passage *source, size_t start, size_t end);
tensa_status builder_put(builder *out, utf8_text text, span origin);
tensa_status builder_put_character(builder *out, int32_t character, span origin);
void builder_release(builder *out);

#endif
