// Takes the JSON header of a safetensors file.
#include "formats/safetensors.h"
#include "fuzz.h"

static int64_t offset_of(const json_t *fields, size_t which) {
  return json_integer_value(json_array_get(json_object_get(fields, "data_offsets"), which));
}

// The only size that a file with this header could have. A fuzzer would seldom guess it.
static int64_t furthest_offset(json_t *header) {
  int64_t furthest = 0;
  const char *name = NULL;
  json_t *fields = NULL;
  json_object_foreach(header, name, fields) {
    if (offset_of(fields, 1) > furthest) furthest = offset_of(fields, 1);
  }
  return furthest;
}

static void check_entry(const safetensors_entry *entry, const json_t *fields) {
  assert(entry->begin == offset_of(fields, 0) && entry->end == offset_of(fields, 1));
  assert(entry->begin <= entry->end);
  if (safetensors_check_native(entry) != TENSA_OK) return;
  const char *code = NULL;
  assert(safetensors_dtype_code(entry->stored.dtype, &code) == TENSA_OK);
  const json_t *dtype = json_object_get(fields, "dtype");
  assert(strcmp(code, json_string_value(dtype)) == 0 && strlen(code) == json_string_length(dtype));
  const json_t *sizes = json_object_get(fields, "shape");
  const tensa_shape *shape = &entry->stored.shape;
  assert(shape->ndim <= TENSA_MAX_RANK && (size_t)shape->ndim == json_array_size(sizes));
  wide bytes = tensa_dtypes[entry->stored.dtype].size;
  for (int axis = 0; axis < shape->ndim; axis++) {
    int64_t size = json_integer_value(json_array_get(sizes, (size_t)axis));
    assert(size >= 0 && size == shape->size[axis]);
    bytes *= size;
  }
  assert(bytes == (wide)entry->end - entry->begin);
}

// Each tensor of the header is there once, and each byte of the data belongs to one of them.
static void check_layout(const safetensors_layout *layout, json_t *header, int64_t data_bytes) {
  int64_t covered = 0;
  for (size_t i = 0; i < layout->count; i++) {
    const safetensors_entry *entry = &layout->entries[i];
    check_entry(entry, json_object_get(header, entry->name));
    assert(json_object_del(header, entry->name) == 0 && entry->begin == covered);
    covered = entry->end;
  }
  assert(covered == data_bytes);
  json_object_del(header, "__metadata__");
  assert(json_is_object(header) && json_object_size(header) == 0);
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach(layout->metadata, key, value) { assert(json_is_string(value)); }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *text = (const char *)data;
  json_t *header = json_loadb(text, size, JSON_ALLOW_NUL, NULL);
  int64_t data_bytes = furthest_offset(header);
  safetensors_layout layout = {0};
  if (safetensors_parse(text, size, data_bytes, &layout) == TENSA_OK) {
    check_layout(&layout, header, data_bytes);
    safetensors_release(&layout);
    assert(safetensors_parse(text, size, data_bytes ^ 1, &layout) != TENSA_OK);
  }
  check_message();
  safetensors_release(&layout);
  json_decref(header);
  return 0;
}
