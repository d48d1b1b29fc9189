#include "formats/safetensors.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/json_text.h"
#include "io/printable.h"

#define DAMAGED(...) TENSA_FAIL(TENSA_FILE_ERROR, "damaged header: " __VA_ARGS__)

static const char *const dtype_codes[TENSA_DTYPE_COUNT] = {
    [TENSA_BOOL] = "BOOL",
    [TENSA_UINT8] = "U8",
    [TENSA_INT8] = "I8",
    [TENSA_UINT16] = "U16",
    [TENSA_INT16] = "I16",
    [TENSA_UINT32] = "U32",
    [TENSA_INT32] = "I32",
    [TENSA_UINT64] = "U64",
    [TENSA_INT64] = "I64",
    [TENSA_FLOAT16] = "F16",
    [TENSA_BFLOAT16] = "BF16",
    [TENSA_FLOAT32] = "F32",
    [TENSA_FLOAT64] = "F64",
    [TENSA_COMPLEX64] = "C64",
    [TENSA_FLOAT8_E5M2] = "F8_E5M2",
    [TENSA_FLOAT8_E4M3FN] = "F8_E4M3",
    [TENSA_FLOAT8_E4M3FNUZ] = "F8_E4M3FNUZ",
    [TENSA_FLOAT8_E5M2FNUZ] = "F8_E5M2FNUZ",
    [TENSA_FLOAT8_E8M0FNU] = "F8_E8M0",
};

tensa_status safetensors_dtype_code(tensa_dtype dtype, const char **out) {
  *out = dtype_codes[dtype];
  if (*out) return TENSA_OK;
  return TENSA_REJECT("safetensors cannot hold %s; cast it, or save it as .npz",
                      tensa_dtypes[dtype].name);
}

static tensa_status parse_dtype(const char *code, size_t length, tensa_dtype *out) {
  bool has_zero_byte = strlen(code) != length;
  for (*out = 0; *out < TENSA_DTYPE_COUNT; ++*out)
    if (dtype_codes[*out] && !has_zero_byte && strcmp(dtype_codes[*out], code) == 0)
      return TENSA_OK;
  return TENSA_FAIL(TENSA_FILE_ERROR, "tensa has no dtype for \"%s\"",
                    printable(code, length).text);
}

static tensa_status parse_type(const json_t *fields, stored_tensor *out) {
  const json_t *code = json_object_get(fields, "dtype"), *sizes = json_object_get(fields, "shape");
  TENSA_TRY(parse_dtype(json_string_value(code), json_string_length(code), &out->dtype));
  if (json_array_size(sizes) > TENSA_MAX_RANK)
    return TENSA_FAIL(TENSA_FILE_ERROR, "it has more than %d axes", TENSA_MAX_RANK);
  out->shape.ndim = (int)json_array_size(sizes);
  for (int axis = 0; axis < out->shape.ndim; axis++)
    out->shape.size[axis] = json_integer_value(json_array_get(sizes, (size_t)axis));
  return TENSA_OK;
}

tensa_status safetensors_check_native(const safetensors_entry *entry) {
  return entry->foreign ? parse_type(entry->foreign, &(stored_tensor){0}) : TENSA_OK;
}

static tensa_status check_sizes(const json_t *sizes) {
  if (!json_is_array(sizes)) return DAMAGED("the shape is not a list");
  for (size_t axis = 0; axis < json_array_size(sizes); axis++)
    if (!json_is_integer(json_array_get(sizes, axis)))
      return DAMAGED("a size in the shape is not an integer");
  return TENSA_OK;
}

static tensa_status parse_entry(json_t *fields, safetensors_entry *out) {
  const char *code = NULL;
  size_t code_length = 0;
  json_t *sizes = NULL;
  json_int_t begin = 0, end = 0;
  json_error_t error;
  if (json_unpack_ex(fields, &error, 0, "{s:s%, s:o, s:[II!]}", "dtype", &code, &code_length,
                     "shape", &sizes, "data_offsets", &begin, &end) != 0)
    return DAMAGED("expected a dtype, a shape and two data_offsets (%s)",
                   printable_string(error.text).text);
  TENSA_TRY(check_sizes(sizes));
  out->begin = begin;
  out->end = end;
  if (parse_type(fields, &out->stored) != TENSA_OK) {
    out->foreign = fields;
    return end >= begin ? TENSA_OK : DAMAGED("its data_offsets are %lld and %lld", begin, end);
  }
  int64_t bytes = 0;
  TENSA_TRY(stored_bytes(&out->stored, &bytes));
  if (begin >= 0 && end >= begin && end - begin == bytes) return TENSA_OK;
  return DAMAGED("%s %s needs %" PRId64 " bytes, but its data_offsets are %lld and %lld",
                 tensa_dtypes[out->stored.dtype].name, tensa_shape_text(&out->stored.shape).text,
                 bytes, begin, end);
}

static tensa_status parse_metadata(json_t *metadata, safetensors_layout *out) {
  if (json_is_null(metadata)) return TENSA_OK;
  if (!json_is_object(metadata)) return DAMAGED("__metadata__ is not an object");
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach(metadata, key, value) {
    if (!json_is_string(value))
      return DAMAGED("metadata \"%s\" is not a string", printable_string(key).text);
  }
  out->metadata = metadata;
  return TENSA_OK;
}

static tensa_status parse_member(const char *name, json_t *value, safetensors_layout *out) {
  if (strcmp(name, "__metadata__") == 0) return parse_metadata(value, out);
  safetensors_entry *entry = &out->entries[out->count++];
  entry->name = name;
  if (parse_entry(value, entry) == TENSA_OK) return TENSA_OK;
  return TENSA_FAIL(TENSA_FILE_ERROR, "tensor \"%s\": %s", printable_string(name).text,
                    tensa_last_error());
}

// An empty tensor comes before the one that starts at the same place.
static int compare_places(const void *left, const void *right) {
  const safetensors_entry *a = left, *b = right;
  if (a->begin != b->begin) return a->begin < b->begin ? -1 : 1;
  return (a->end > b->end) - (a->end < b->end);
}

static tensa_status check_coverage(const safetensors_layout *layout, int64_t data_bytes) {
  int64_t covered = 0;
  for (size_t i = 0; i < layout->count; i++) {
    const safetensors_entry *entry = &layout->entries[i];
    if (entry->begin != covered)
      return DAMAGED("tensor \"%s\" %s", printable_string(entry->name).text,
                     entry->begin < covered ? "overlaps another" : "comes after a gap");
    covered = entry->end;
  }
  if (covered == data_bytes) return TENSA_OK;
  return TENSA_FAIL(TENSA_FILE_ERROR,
                    "%s: the header describes %" PRId64 " bytes of data, but there are %" PRId64,
                    covered > data_bytes ? "truncated" : "damaged", covered, data_bytes);
}

tensa_status safetensors_parse(const char *text, size_t length, int64_t data_bytes,
                               safetensors_layout *out) {
  json_error_t error;
  tensa_status status = parse_json_text(text, length, &out->header, &error);
  if (status == TENSA_NO_MEMORY) return status;
  if (status != TENSA_OK)
    return DAMAGED("invalid JSON at byte %d: %s", error.position,
                   printable_string(error.text).text);
  if (!json_is_object(out->header)) return DAMAGED("it is not a JSON object");
  out->entries = calloc(json_object_size(out->header) + 1, sizeof *out->entries);
  if (!out->entries) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for the header");
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(out->header, name, value) { TENSA_TRY(parse_member(name, value, out)); }
  qsort(out->entries, out->count, sizeof *out->entries, compare_places);
  return check_coverage(out, data_bytes);
}

tensa_status safetensors_read(byte_source *source, int64_t max_header_bytes,
                              safetensors_layout *out) {
  uint64_t length = 0;
  TENSA_TRY(source_read(source, &length, sizeof length, "the header's length"));
  // The format has no signature, but no real header needs the high bytes of its length.
  if (length > UINT32_MAX)
    return TENSA_FAIL(TENSA_FILE_ERROR,
                      "damaged or not a .safetensors file: the header claims %" PRIu64 " bytes",
                      length);
  char *text = NULL;
  tensa_status status = source_read_header(source, (uint32_t)length, max_header_bytes, &text);
  if (status == TENSA_OK) status = safetensors_parse(text, length, source_remaining(source), out);
  free(text);
  return status;
}

void safetensors_release(safetensors_layout *layout) {
  json_decref(layout->header);
  free(layout->entries);
  *layout = (safetensors_layout){0};
}
