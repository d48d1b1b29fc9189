// A tensor's elements on their way from and to a file.
#ifndef TENSA_FORMATS_STORED_H
#define TENSA_FORMATS_STORED_H

#include "io/atomic_file.h"
#include "io/source.h"
#include "tensa/tensor.h"

typedef struct {
  tensa_dtype dtype;
  tensa_shape shape;
  bool column_major, big_endian;
  int64_t string_bytes; // the width to which every string is padded; 0 until they are measured
  bool is_utf32;
} stored_tensor;

static inline int64_t stored_element_bytes(const stored_tensor *stored) {
  return stored->string_bytes ? stored->string_bytes : tensa_dtypes[stored->dtype].size;
}

// Rejects a shape that is invalid, or whose bytes cannot be counted in 64 bits.
static inline tensa_status stored_bytes(const stored_tensor *stored, int64_t *out) {
  TENSA_TRY(tensa_check_shape(&stored->shape));
  const tensa_dtype_traits *dtype = &tensa_dtypes[stored->dtype];
  if (!__builtin_mul_overflow(tensa_element_count(&stored->shape), stored_element_bytes(stored),
                              out))
    return TENSA_OK;
  return TENSA_REJECT("%s %s is too large", dtype->name, tensa_shape_text(&stored->shape).text);
}

// Gives a row-major CPU tensor, and allocates only if the source holds that much.
tensa_status stored_read(const stored_tensor *stored, byte_source *source, tensa_tensor *out);

// The next few megabytes of any tensor, on the CPU as they are to be stored, so that writing needs
// no second copy of it. `done` counts elements: start at 0, and stop when it reaches their number.
tensa_status stored_next_piece(const tensa_tensor *tensor, const stored_tensor *stored,
                               int64_t *done, tensa_tensor *out);

static inline int64_t piece_bytes(const tensa_tensor *piece) {
  return tensa_element_count(&piece->shape) * tensa_dtypes[piece->dtype].size;
}

tensa_status stored_write(const tensa_tensor *tensor, const stored_tensor *stored,
                          atomic_file *file);

// Chooses UTF-32 if every string is UTF-8, and the width of the longest.
tensa_status stored_measure_strings(const tensa_tensor *tensor, stored_tensor *stored);

// The parts of stored_read and stored_next_piece for strings.
tensa_status stored_read_strings(const stored_tensor *stored, byte_source *source,
                                 const tensa_tensor *out);
tensa_status stored_encode_strings(const tensa_tensor *tensor, const stored_tensor *stored,
                                   tensa_tensor *out);

#endif
