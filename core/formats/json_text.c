#include "formats/json_text.h"

#include <locale.h>
#include <stdbool.h>

static tensa_status no_memory(size_t length) {
  return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for %zu bytes of JSON", length);
}

tensa_status parse_json_text(const char *text, size_t length, json_t **out, json_error_t *error) {
  *out = NULL;
  *error = (json_error_t){0};
  // Jansson aborts on a fraction if the locale's decimal point takes several bytes.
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
