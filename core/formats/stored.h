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
} stored_tensor;

// Rejects a shape that is invalid, or whose bytes cannot be counted in 64 bits.
static inline tensa_status stored_bytes(const stored_tensor *stored, int64_t *out) {
  TENSA_TRY(tensa_check_shape(&stored->shape));
  const tensa_dtype_traits *dtype = &tensa_dtypes[stored->dtype];
  if (!__builtin_mul_overflow(tensa_element_count(&stored->shape), dtype->size, out))
    return TENSA_OK;
  return TENSA_REJECT("%s %s is too large", dtype->name, tensa_shape_text(&stored->shape).text);
}

// Gives a row-major CPU tensor, and allocates only if the source holds that much.
tensa_status stored_read(const stored_tensor *stored, byte_source *source, tensa_tensor *out);

// The next few megabytes of any tensor, as row-major `dtype` on the CPU, so that writing needs no
// second copy of it. `done` counts elements: start at 0, and stop when it reaches their number.
tensa_status stored_next_piece(const tensa_tensor *tensor, tensa_dtype dtype, int64_t *done,
                               tensa_tensor *out);

static inline int64_t piece_bytes(const tensa_tensor *piece) {
  return tensa_element_count(&piece->shape) * tensa_dtypes[piece->dtype].size;
}

tensa_status stored_write(const tensa_tensor *tensor, tensa_dtype dtype, atomic_file *file);

#endif
