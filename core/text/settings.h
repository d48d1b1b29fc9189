// Reading the components of a tokenizer.json. Texts point into the document.
#ifndef TENSA_TEXT_SETTINGS_H
#define TENSA_TEXT_SETTINGS_H

#include <jansson.h>

#include "io/printable.h"
#include "text/passage.h"

enum { MOST_STEPS = 32, ID_LIMIT = 1 << 24 };

#define SHOWN(value) printable((value).bytes, (value).length).text

// NULL if the key is missing or null.
json_t *setting(const json_t *component, const char *key);

// Empty unless the value is a string.
utf8_text text_of(const json_t *value);

bool has_type(const json_t *component, const char *type);
bool flag_setting(const json_t *component, const char *key, bool otherwise);

tensa_status text_setting(const json_t *component, const char *key, utf8_text *out);
tensa_status character_setting(const json_t *component, const char *key, utf8_text *out);

// A token's id, or another count. `what` names it in the message.
tensa_status read_id(const json_t *value, const char *what, uint32_t *out);

// `stage` is what the message calls the component, such as "normalizer".
tensa_status unsupported(const char *stage, const json_t *component);

tensa_status too_many_steps(void);

// Calls `read` for the component, or for each one in a Sequence, which lists them under `key`.
typedef tensa_status component_reader(const json_t *component, void *stage);
tensa_status read_components(const json_t *component, const char *key, component_reader *read,
                             void *stage);

#endif
