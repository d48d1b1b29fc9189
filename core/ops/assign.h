// The rules that every kind of assignment shares.
#ifndef TENSA_OPS_ASSIGN_H
#define TENSA_OPS_ASSIGN_H

#include "tensa/copy.h"

// Checks that `value` may be written to `shape` elements of `target`. Gives a tensor that
// broadcasts to that shape, is on the target's device, and does not overlap it.
tensa_status prepare_assignment(const tensa_tensor *target, const tensa_shape *shape,
                                const tensa_tensor *value, tensa_tensor *out);

// The rest of an assignment, for a value that fits, is on the target's device, and lies apart.
tensa_status store_cast(const tensa_tensor *target, const tensa_tensor *value);

#endif
