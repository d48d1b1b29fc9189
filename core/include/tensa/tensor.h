// A tensor is a small struct that holds one reference to shared storage.
//
// Functions with an `out` parameter expect it to be zeroed or valid, and distinct from their
// inputs. They release what it held. The caller releases it afterwards, whatever the status.
#ifndef TENSA_TENSOR_H
#define TENSA_TENSOR_H

#include "tensa/device.h"
#include "tensa/dtype.h"

#pragma GCC visibility push(default)

enum { TENSA_MAX_RANK = 16 };

typedef struct {
  int ndim;
  int64_t size[TENSA_MAX_RANK];
} tensa_shape;

typedef struct tensa_storage tensa_storage;

typedef struct {
  tensa_storage *storage; // NULL once released
  tensa_dtype dtype;
  int64_t offset; // in elements, like the strides
  tensa_shape shape;
  int64_t strides[TENSA_MAX_RANK];
} tensa_tensor;

// Rejects negative sizes, and shapes whose non-zero sizes multiply past 64 bits.
tensa_status tensa_check_shape(const tensa_shape *shape);
int64_t tensa_element_count(const tensa_shape *shape);
bool tensa_same_shape(const tensa_shape *a, const tensa_shape *b);

// Widens `shape` to what it and `other` broadcast to.
tensa_status tensa_broadcast_shapes(tensa_shape *shape, const tensa_shape *other);

// For messages: tensa_shape_text(&shape).text is "{2, 3}".
typedef struct {
  char text[TENSA_MAX_RANK * 22 + 2];
} tensa_text;
tensa_text tensa_shape_text(const tensa_shape *shape);

// A row-major tensor whose elements the caller must fill. Strings start as "".
tensa_status tensa_empty(const tensa_shape *shape, tensa_dtype dtype, tensa_device *device,
                         tensa_tensor *out);

// Another reference to the same elements.
void tensa_share(const tensa_tensor *tensor, tensa_tensor *out);

// Leaves an empty CPU tensor behind, so that a use after release cannot touch memory.
void tensa_release(tensa_tensor *tensor);

// Releases a local tensor when its scope ends. Not for code that Lua's errors can jump out of.
#define TENSA_SCOPED __attribute__((cleanup(tensa_release)))

tensa_device *tensa_device_of(const tensa_tensor *tensor);
bool tensa_is_contiguous(const tensa_tensor *tensor);

// The address of the first element of a CPU tensor; NULL on other devices.
void *tensa_host_data(const tensa_tensor *tensor);

#pragma GCC visibility pop
#endif
