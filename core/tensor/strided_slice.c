// TensorFlow's masks as index entries.
#include <inttypes.h>

#include "base/integers.h"
#include "tensa/index.h"

static tensa_entry_kind kind_of_entry(const tensa_strided_slice *slice, int i) {
  if (has_bit(slice->ellipsis_mask, i)) return TENSA_ENTRY_ELLIPSIS;
  if (has_bit(slice->new_axis_mask, i)) return TENSA_ENTRY_NEW_AXIS;
  return has_bit(slice->shrink_axis_mask, i) ? TENSA_ENTRY_POSITION : TENSA_ENTRY_RANGE;
}

tensa_status tensa_index_from_strided_slice(const tensa_strided_slice *slice, tensa_index *out) {
  if (__builtin_popcountll(slice->ellipsis_mask) > 1)
    return TENSA_REJECT("ellipsis_mask %" PRIu64 " has more than one bit set",
                        slice->ellipsis_mask);
  out->origin = TENSA_FROM_ZERO;
  out->count = slice->count;
  for (int i = 0; i < slice->count; i++) {
    out->entries[i] = (tensa_index_entry){
        .kind = kind_of_entry(slice, i),
        .has_first = !has_bit(slice->begin_mask, i),
        .has_last = !has_bit(slice->end_mask, i),
        .first = slice->begin[i],
        .last = slice->end[i],
        .step = slice->strides[i],
    };
    if (out->entries[i].kind == TENSA_ENTRY_POSITION && slice->strides[i] <= 0)
      return TENSA_REJECT("entry %d is shrunk, so its stride must be positive, not %" PRId64, i,
                          slice->strides[i]);
  }
  return TENSA_OK;
}
