// Takes the dict of a .npy header.
#include "formats/npy.h"
#include "fuzz.h"

enum { PREFIX_BYTES = 10 };

static bool mentions(const char *text, size_t size, const char *word) {
  return memmem(text, size, word, strlen(word)) != NULL;
}

// The numbers between the only parentheses that a valid header has.
static void check_shape(const char *text, size_t size, const tensa_shape *shape) {
  const char *at = memchr(text, '(', size);
  assert(at);
  for (int axis = 0; axis < shape->ndim; axis++) {
    char *end = NULL;
    assert(shape->size[axis] >= 0 && strtoull(at + 1, &end, 10) == (uint64_t)shape->size[axis]);
    at = end + strcspn(end, ",)");
  }
  while (*at != ')') assert(strchr("(, \t\r\n", *at++));
}

static tensa_status read_header_bytes(const byte_source *source, void *bytes, int64_t length) {
  const npy_header *header = source->context;
  assert(source->position + length <= header->length);
  memcpy(bytes, header->bytes + source->position, (size_t)length);
  return TENSA_OK;
}

// What tensa writes for this array reads back the same, and only from a file of the right size.
static void check_round_trip(const stored_tensor *stored) {
  npy_header header;
  assert(npy_format_header(stored, &header) == TENSA_OK);
  assert(header.length % 64 == 0 && header.length <= (int)sizeof header.bytes);
  wide bytes = stored_element_bytes(stored), non_zero = 1;
  for (int axis = 0; axis < stored->shape.ndim; axis++) {
    int64_t size = stored->shape.size[axis];
    if (non_zero <= INT64_MAX && size > 0) non_zero *= size;
    if (size == 0) bytes = 0;
  }
  bool fits = non_zero <= INT64_MAX && (bytes *= non_zero) < INT64_MAX - header.length;
  for (int surplus = -1; surplus <= 1; surplus++) {
    int64_t file_bytes = header.length + (fits ? (int64_t)bytes : 0) + surplus;
    byte_source source = {read_header_bytes, &header, 0, file_bytes};
    stored_tensor read;
    tensa_status status = npy_read_header(&source, header.length - PREFIX_BYTES, &read);
    assert((status == TENSA_OK) == (fits && surplus == 0));
    if (status == TENSA_OK)
      assert(read.dtype == stored->dtype && tensa_same_shape(&read.shape, &stored->shape));
    else
      check_message();
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *text = (const char *)data;
  stored_tensor stored, cut;
  if (npy_parse_header(text, size, &stored) != TENSA_OK) {
    check_message();
    return 0;
  }
  assert(stored.dtype < TENSA_DTYPE_COUNT && stored.shape.ndim <= TENSA_MAX_RANK);
  assert(stored.column_major == mentions(text, size, "True"));
  assert(stored.big_endian == mentions(text, size, ">"));
  check_shape(text, size, &stored.shape);
  const char *brace = memrchr(text, '}', size);
  assert(brace && npy_parse_header(text, (size_t)(brace - text), &cut) != TENSA_OK);
  check_round_trip(&stored);
  return 0;
}
