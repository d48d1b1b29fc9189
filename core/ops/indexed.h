// Copying to and from positions that are themselves a tensor.
#ifndef TENSA_OPS_INDEXED_H
#define TENSA_OPS_INDEXED_H

#include "backend/backend.h"
#include "ops/strings.h"

// Each element of `dense` pairs with the one of `indexed` that lies `offsets` further on. All three
// broadcast to `shape`, and the offsets are known to be in range.
static inline tensa_status copy_indexed(const tensa_shape *shape, const tensa_tensor *dense,
                                        const tensa_tensor *indexed, const tensa_tensor *offsets,
                                        copy_direction direction) {
  if (tensa_element_count(shape) == 0) return TENSA_OK;
  strided_loop loop;
  loop_start(&loop, shape);
  loop_add(&loop, dense);
  loop_add(&loop, indexed);
  loop_add(&loop, offsets);
  loop_simplify(&loop, DENSE_OPERAND);
  if (indexed->dtype == TENSA_STRING) return strings_copy_indexed(&loop, direction);
  tensa_device *device = tensa_device_of(indexed);
  return device->backend->copy_indexed(device, &loop, direction);
}

// Checks integer positions along an axis, and gives their offsets as a new int64 tensor.
tensa_status offsets_along(const tensa_tensor *tensor, const tensa_tensor *positions, int axis,
                           tensa_origin origin, tensa_tensor *out);

// For positions that have the tensor's rank: the start of each line, and the shape that they pick.
tensa_status line_up_positions(const tensa_tensor *tensor, const tensa_shape *positions, int axis,
                               tensa_tensor *starts, tensa_shape *selection);

#endif
