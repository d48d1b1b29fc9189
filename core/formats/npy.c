#include "formats/npy.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "io/printable.h"

#define SIGNATURE "\x93NUMPY"
#define DAMAGED(...) TENSA_FAIL(TENSA_FILE_ERROR, "damaged header: " __VA_ARGS__)

enum { SIGNATURE_BYTES = 6, VERSION_BYTES = 2, DATA_ALIGNMENT = 64 };

// NumPy has none for bfloat16 and the float8 types.
static const char *const type_codes[TENSA_DTYPE_COUNT] = {
    [TENSA_BOOL] = "b1",      [TENSA_UINT8] = "u1",       [TENSA_INT8] = "i1",
    [TENSA_UINT16] = "u2",    [TENSA_INT16] = "i2",       [TENSA_UINT32] = "u4",
    [TENSA_INT32] = "i4",     [TENSA_UINT64] = "u8",      [TENSA_INT64] = "i8",
    [TENSA_FLOAT16] = "f2",   [TENSA_FLOAT32] = "f4",     [TENSA_FLOAT64] = "f8",
    [TENSA_COMPLEX64] = "c8", [TENSA_COMPLEX128] = "c16",
};

typedef struct {
  const char *at, *end;
} span;

static printable_text show(span text) { return printable(text.at, (size_t)(text.end - text.at)); }

static bool span_is(span text, const char *word) {
  return (size_t)(text.end - text.at) == strlen(word) && memcmp(text.at, word, strlen(word)) == 0;
}

static bool starts_with_any(span text, const char *characters) {
  return text.at < text.end && *text.at && strchr(characters, *text.at);
}

static void skip_space(span *text) {
  while (starts_with_any(*text, " \t\r\n")) text->at++;
}

static bool accept(span *text, const char *token) {
  skip_space(text);
  size_t length = strlen(token);
  if ((size_t)(text->end - text->at) < length || memcmp(text->at, token, length) != 0) return false;
  text->at += length;
  return true;
}

static bool accept_string(span *text, span *out) {
  skip_space(text);
  if (!starts_with_any(*text, "'\"")) return false;
  const char *close = memchr(text->at + 1, *text->at, (size_t)(text->end - text->at - 1));
  if (!close) return false;
  *out = (span){text->at + 1, close};
  text->at = close + 1;
  return true;
}

static bool accept_size(span *text, int64_t *out) {
  skip_space(text);
  const char *first = text->at;
  for (*out = 0; starts_with_any(*text, "0123456789"); text->at++)
    if (__builtin_mul_overflow(*out, 10, out) || __builtin_add_overflow(*out, *text->at - '0', out))
      return false;
  if (text->at == first) return false;
  accept(text, "L"); // as Python 2 wrote long integers
  return true;
}

static const char *describe_foreign(span code) {
  if (starts_with_any(code, "O")) return "a pickled object array";
  if (starts_with_any(code, "Mm")) return "an array of dates or durations";
  // This is all that NumPy records of the types that ml_dtypes adds.
  if (starts_with_any(code, "V")) return "an array of raw bytes, perhaps bfloat16 or float8";
  return "an array of an unsupported type";
}

// U12 is twelve characters of UTF-32, and S12 twelve bytes.
static bool parse_string_code(span code, stored_tensor *out) {
  if (!starts_with_any(code, "US")) return false;
  out->dtype = TENSA_STRING;
  out->is_utf32 = *code.at++ == 'U';
  int64_t width = 0;
  return accept_size(&code, &width) && code.at == code.end && width > 0 &&
         !__builtin_mul_overflow(width, out->is_utf32 ? 4 : 1, &out->string_bytes);
}

static tensa_status parse_dtype(span *text, stored_tensor *out) {
  if (accept(text, "["))
    return TENSA_FAIL(TENSA_FILE_ERROR, "holds a structured array, which is not a tensor");
  span descr;
  if (!accept_string(text, &descr)) return DAMAGED("descr is not a string");
  span code = descr;
  out->big_endian = starts_with_any(code, ">");
  if (starts_with_any(code, "<>|=")) code.at++;
  if (parse_string_code(code, out)) return TENSA_OK;
  for (out->dtype = 0; out->dtype < TENSA_DTYPE_COUNT; out->dtype++)
    if (type_codes[out->dtype] && span_is(code, type_codes[out->dtype])) return TENSA_OK;
  return TENSA_FAIL(TENSA_FILE_ERROR, "holds %s ('%s'), which has no dtype in tensa",
                    describe_foreign(code), show(descr).text);
}

static tensa_status parse_order(span *text, stored_tensor *out) {
  out->column_major = accept(text, "True");
  if (out->column_major || accept(text, "False")) return TENSA_OK;
  return DAMAGED("fortran_order is neither True nor False");
}

static tensa_status parse_shape(span *text, stored_tensor *out) {
  tensa_shape *shape = &out->shape;
  if (!accept(text, "(")) return DAMAGED("the shape is not a tuple");
  for (bool separated = true; !accept(text, ")"); separated = accept(text, ",")) {
    int64_t size = 0;
    if (!separated || !accept_size(text, &size))
      return DAMAGED("the shape is not a tuple of sizes");
    if (shape->ndim == TENSA_MAX_RANK)
      return TENSA_FAIL(TENSA_FILE_ERROR, "the array has more than %d axes", TENSA_MAX_RANK);
    shape->size[shape->ndim++] = size;
  }
  return TENSA_OK;
}

static const struct {
  const char *key;
  tensa_status (*parse)(span *text, stored_tensor *out);
} fields[] = {{"descr", parse_dtype}, {"fortran_order", parse_order}, {"shape", parse_shape}};
enum { FIELD_COUNT = sizeof fields / sizeof *fields };

static tensa_status parse_field(span *text, bool seen[FIELD_COUNT], stored_tensor *out) {
  span key;
  if (!accept_string(text, &key) || !accept(text, ":")) return DAMAGED("expected a key");
  for (int field = 0; field < FIELD_COUNT; field++) {
    if (!span_is(key, fields[field].key)) continue;
    if (seen[field]) return DAMAGED("%s is given twice", fields[field].key);
    seen[field] = true;
    return fields[field].parse(text, out);
  }
  return DAMAGED("unknown key '%s'", show(key).text);
}

tensa_status npy_parse_header(const char *text, size_t length, stored_tensor *out) {
  *out = (stored_tensor){0};
  span rest = {text, text + length};
  bool seen[FIELD_COUNT] = {0};
  if (!accept(&rest, "{")) return DAMAGED("it is not a dict");
  for (bool separated = true; !accept(&rest, "}"); separated = accept(&rest, ",")) {
    if (!separated) return DAMAGED("expected ',' or '}'");
    TENSA_TRY(parse_field(&rest, seen, out));
  }
  skip_space(&rest);
  if (rest.at != rest.end) return DAMAGED("there is text after the dict");
  for (int field = 0; field < FIELD_COUNT; field++)
    if (!seen[field]) return DAMAGED("%s is missing", fields[field].key);
  return TENSA_OK;
}

static tensa_status read_header_length(byte_source *source, uint32_t *length) {
  uint8_t start[SIGNATURE_BYTES + VERSION_BYTES];
  TENSA_TRY(source_read(source, start, sizeof start, "the signature"));
  if (memcmp(start, SIGNATURE, SIGNATURE_BYTES) != 0)
    return TENSA_FAIL(TENSA_FILE_ERROR, "not in .npy format");
  int major = start[SIGNATURE_BYTES], minor = start[SIGNATURE_BYTES + 1];
  if (major < 1 || major > 3 || minor != 0)
    return TENSA_FAIL(TENSA_FILE_ERROR, ".npy version %d.%d is not supported, only 1.0 to 3.0",
                      major, minor);
  *length = 0;
  return source_read(source, length, major == 1 ? 2 : 4, "the header's length");
}

tensa_status npy_read_header(byte_source *source, int64_t max_header_bytes, stored_tensor *out) {
  uint32_t length = 0;
  TENSA_TRY(read_header_length(source, &length));
  char *text = NULL;
  tensa_status status = source_read_header(source, length, max_header_bytes, &text);
  if (status == TENSA_OK) status = npy_parse_header(text, length, out);
  free(text);
  TENSA_TRY(status);

  int64_t bytes = 0;
  TENSA_TRY(stored_bytes(out, &bytes));
  TENSA_TRY(source_expect(source, bytes, "the data"));
  if (bytes == source_remaining(source)) return TENSA_OK;
  return TENSA_FAIL(TENSA_FILE_ERROR,
                    "%" PRId64 " bytes follow the data of %s %s: the header is wrong, or several "
                    "arrays were saved to one file",
                    source_remaining(source) - bytes, tensa_dtypes[out->dtype].name,
                    tensa_shape_text(&out->shape).text);
}

enum { DESCR_BYTES = 24 };

static tensa_status format_descr(const stored_tensor *stored, char descr[DESCR_BYTES]) {
  const tensa_dtype_traits *dtype = &tensa_dtypes[stored->dtype];
  if (stored->dtype == TENSA_STRING)
    snprintf(descr, DESCR_BYTES, "%s%" PRId64, stored->is_utf32 ? "<U" : "|S",
             stored->string_bytes / (stored->is_utf32 ? 4 : 1));
  else if (type_codes[stored->dtype])
    snprintf(descr, DESCR_BYTES, "%c%s", dtype->size == 1 ? '|' : '<', type_codes[stored->dtype]);
  else
    return TENSA_REJECT("NumPy's formats cannot hold %s; cast it, or save it as .safetensors",
                        dtype->name);
  return TENSA_OK;
}

tensa_status npy_format_header(const stored_tensor *stored, npy_header *out) {
  const tensa_shape *shape = &stored->shape;
  char descr[DESCR_BYTES];
  TENSA_TRY(format_descr(stored, descr));
  enum { PREFIX = SIGNATURE_BYTES + VERSION_BYTES + 2 };
  _Static_assert(sizeof out->bytes >= sizeof(tensa_text) + 128, "the longest shape must fit");
  tensa_text sizes = tensa_shape_text(shape);
  int end =
      PREFIX + snprintf(out->bytes + PREFIX, sizeof out->bytes - PREFIX,
                        "{'descr': '%s', 'fortran_order': False, 'shape': (%.*s%s), }", descr,
                        (int)strlen(sizes.text) - 2, sizes.text + 1, shape->ndim == 1 ? "," : "");
  out->length = (int)round_up_to(end + 1, DATA_ALIGNMENT);
  memset(out->bytes + end, ' ', (size_t)(out->length - end));
  out->bytes[out->length - 1] = '\n';

  const uint8_t version[VERSION_BYTES] = {1, 0};
  uint16_t length = (uint16_t)(out->length - PREFIX);
  memcpy(out->bytes, SIGNATURE, sizeof SIGNATURE);
  memcpy(out->bytes + SIGNATURE_BYTES, version, sizeof version);
  memcpy(out->bytes + SIGNATURE_BYTES + VERSION_BYTES, &length, sizeof length);
  return TENSA_OK;
}
