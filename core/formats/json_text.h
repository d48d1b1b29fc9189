// JSON text from a file, parsed by Jansson.
#ifndef TENSA_FORMATS_JSON_TEXT_H
#define TENSA_FORMATS_JSON_TEXT_H

#include <jansson.h>

#include "tensa/status.h"

// Takes any value, and strings with zero bytes, but no repeated key. With TENSA_FILE_ERROR the
// cause is in `error`, for the caller to word. The caller owns `out`.
tensa_status parse_json_text(const char *text, size_t length, json_t **out, json_error_t *error);

#endif
