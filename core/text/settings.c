#include "text/settings.h"

#include "text/unicode.h"

json_t *setting(const json_t *component, const char *key) {
  json_t *value = json_object_get(component, key);
  return json_is_null(value) ? NULL : value;
}

utf8_text text_of(const json_t *value) {
  if (!json_is_string(value)) return LITERAL("");
  return (utf8_text){json_string_value(value), json_string_length(value)};
}

bool has_type(const json_t *component, const char *type) {
  return same_text(text_of(setting(component, "type")), (utf8_text){type, strlen(type)});
}

bool flag_setting(const json_t *component, const char *key, bool otherwise) {
  const json_t *value = setting(component, key);
  return value ? json_is_true(value) : otherwise;
}

tensa_status text_setting(const json_t *component, const char *key, utf8_text *out) {
  *out = text_of(setting(component, key));
  if (!json_is_string(setting(component, key))) return TENSA_REJECT("\"%s\" must be a string", key);
  return TENSA_OK;
}

tensa_status character_setting(const json_t *component, const char *key, utf8_text *out) {
  TENSA_TRY(text_setting(component, key, out));
  size_t end = 0;
  if (out->length > 0) next_character(*out, &end);
  if (end == 0 || end < out->length) return TENSA_REJECT("\"%s\" must be one character", key);
  return TENSA_OK;
}

tensa_status read_id(const json_t *value, const char *what, uint32_t *out) {
  json_int_t id = json_is_integer(value) ? json_integer_value(value) : -1;
  if (id < 0 || id >= ID_LIMIT)
    return TENSA_REJECT("%s must be an integer from 0 to %d", what, ID_LIMIT - 1);
  *out = (uint32_t)id;
  return TENSA_OK;
}

tensa_status unsupported(const char *stage, const json_t *component) {
  utf8_text type = text_of(setting(component, "type"));
  if (type.length == 0) return TENSA_REJECT("the %s has no \"type\"", stage);
  return TENSA_REJECT("the %s \"%s\" is not supported", stage, SHOWN(type));
}

tensa_status too_many_steps(void) {
  return TENSA_REJECT("a Sequence has more than %d steps", MOST_STEPS);
}

// NOLINTNEXTLINE(misc-no-recursion): Jansson limits the depth
tensa_status read_components(const json_t *component, const char *key, component_reader *read,
                             void *stage) {
  if (!component) return TENSA_OK;
  if (!has_type(component, "Sequence")) return read(component, stage);
  const json_t *members = setting(component, key);
  if (!json_is_array(members)) return TENSA_REJECT("a Sequence has no list \"%s\"", key);
  for (size_t i = 0; i < json_array_size(members); i++)
    TENSA_TRY(read_components(json_array_get(members, i), key, read, stage));
  return TENSA_OK;
}
