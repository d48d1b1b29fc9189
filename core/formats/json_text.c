#include "formats/json_text.h"

#include <locale.h>
#include <stdbool.h>
#include <stdlib.h>

// Upper bounds on what Jansson allocates, with malloc's overhead.
enum { PER_CONTAINER = 224, PER_MEMBER = 208, PER_ELEMENT = 104, PER_BYTE = 5 };

static size_t memory_needed(const char *text, size_t length) {
  size_t bytes = PER_CONTAINER + PER_BYTE * length;
  bool in_string = false;
  for (size_t at = 0; at < length; at++) {
    if (text[at] == '"') in_string = !in_string;
    if (in_string) {
      at += text[at] == '\\';
      continue;
    }
    if (text[at] == '{' || text[at] == '[') bytes += PER_CONTAINER;
    if (text[at] == ':') bytes += PER_MEMBER;
    if (text[at] == ',') bytes += PER_ELEMENT;
  }
  return bytes;
}

// Jansson overlooks a failure to grow its token buffer. Given a long string and too little memory,
// it retries for each byte, for minutes, and then reads past the buffer's end. Its allocator can be
// replaced only for the whole process, which is the host's. So it is started only once there has
// been room for all that it could need.
static bool has_room(size_t bytes) {
  void *volatile trial = malloc(bytes); // a compiler may drop an allocation that is not used
  bool succeeded = trial != NULL;
  free(trial);
  return succeeded;
}

static tensa_status no_memory(size_t length) {
  return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for %zu bytes of JSON", length);
}

tensa_status parse_json_text(const char *text, size_t length, json_t **out, json_error_t *error) {
  *out = NULL;
  *error = (json_error_t){0};
  if (!has_room(memory_needed(text, length))) return no_memory(length);
  // Jansson also aborts on a fraction if the locale's decimal point takes several bytes.
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  if (!plain) return no_memory(length);
  locale_t previous = uselocale(plain);
  *out = json_loadb(text, length, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, error);
  uselocale(previous);
  freelocale(plain);
  if (*out) return TENSA_OK;
  // Most failed allocations leave no message.
  bool lacks_memory = !error->text[0] || json_error_code(error) == json_error_out_of_memory;
  return lacks_memory ? no_memory(length) : TENSA_FILE_ERROR;
}
