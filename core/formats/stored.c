#include "formats/stored.h"

#include "base/integers.h"
#include "tensa/copy.h"
#include "tensa/create.h"
#include "tensa/view.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements are written as they lie");

enum { PIECE_BYTES = 4 << 20 };

static void swap_bytes(void *elements, int64_t bytes, int width) {
  uint16_t *halves = elements;
  uint32_t *words = elements;
  uint64_t *doubles = elements;
  if (width == 2)
    for (int64_t i = 0; i < bytes / 2; i++) halves[i] = __builtin_bswap16(halves[i]);
  if (width == 4)
    for (int64_t i = 0; i < bytes / 4; i++) words[i] = __builtin_bswap32(words[i]);
  if (width == 8)
    for (int64_t i = 0; i < bytes / 8; i++) doubles[i] = __builtin_bswap64(doubles[i]);
}

static void order_by_columns(tensa_tensor *view) {
  int64_t stride = 1;
  for (int axis = 0; axis < view->shape.ndim; axis++) {
    view->strides[axis] = stride;
    stride *= view->shape.size[axis];
  }
}

static tensa_status read_numbers(const stored_tensor *stored, byte_source *source, void *elements,
                                 int64_t bytes) {
  TENSA_TRY(source_read(source, elements, bytes, "the data"));
  if (stored->dtype == TENSA_BOOL) tensa_normalize_bools(elements, (size_t)bytes);
  if (stored->big_endian)
    swap_bytes(elements, bytes, tensa_dtypes[tensa_dtypes[stored->dtype].part].size);
  return TENSA_OK;
}

tensa_status stored_read(const stored_tensor *stored, byte_source *source, tensa_tensor *out) {
  int64_t bytes = 0;
  TENSA_TRY(stored_bytes(stored, &bytes));
  TENSA_TRY(source_expect(source, bytes, "the data"));
  TENSA_SCOPED tensa_tensor read = {0};
  TENSA_TRY(tensa_empty(&stored->shape, stored->dtype, tensa_cpu(), &read));
  TENSA_TRY(stored->dtype == TENSA_STRING
                ? stored_read_strings(stored, source, &read)
                : read_numbers(stored, source, tensa_host_data(&read), bytes));
  if (stored->column_major && bytes > 0) order_by_columns(&read);
  return tensa_contiguous(&read, out);
}

// Keeps the elements from `first` on that make a box of at most `limit`: one position on each outer
// axis, and a run of whole rows on the first axis whose rows are small enough.
static void narrow_to_piece(tensa_tensor *view, int64_t first, int64_t limit) {
  int64_t row = tensa_element_count(&view->shape);
  for (int axis = 0; row > limit; axis++) {
    int64_t size = view->shape.size[axis];
    row /= size;
    int64_t at = first / row % size;
    tensa_narrow(view, axis, at, smaller(larger(limit / row, 1), size - at));
  }
}

tensa_status stored_next_piece(const tensa_tensor *tensor, const stored_tensor *stored,
                               int64_t *done, tensa_tensor *out) {
  tensa_release(out);
  tensa_tensor view = *tensor;
  narrow_to_piece(&view, *done, larger(PIECE_BYTES / stored_element_bytes(stored), 1));
  *done += tensa_element_count(&view.shape);
  if (stored->dtype == TENSA_STRING) return stored_encode_strings(&view, stored, out);
  TENSA_SCOPED tensa_tensor cast = {0}, on_host = {0};
  TENSA_TRY(tensa_to_dtype(&view, stored->dtype, &cast));
  TENSA_TRY(tensa_to_device(&cast, tensa_cpu(), &on_host));
  return tensa_contiguous(&on_host, out);
}

tensa_status stored_write(const tensa_tensor *tensor, const stored_tensor *stored,
                          atomic_file *file) {
  TENSA_SCOPED tensa_tensor piece = {0};
  for (int64_t done = 0; done < tensa_element_count(&tensor->shape);) {
    TENSA_TRY(stored_next_piece(tensor, stored, &done, &piece));
    TENSA_TRY(atomic_file_write(file, tensa_host_data(&piece), (size_t)piece_bytes(&piece)));
  }
  return TENSA_OK;
}
