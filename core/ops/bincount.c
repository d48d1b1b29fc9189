#include <inttypes.h>

#include "backend/backend.h"
#include "base/integers.h"
#include "tensa/along_axis.h"
#include "tensa/copy.h"
#include "tensa/create.h"
#include "tensa/pick.h"

static tensa_status find_extreme(const tensa_tensor *bins, tensa_reducer reducer, int64_t *out) {
  TENSA_SCOPED tensa_tensor extreme = {0};
  tensa_scalar value;
  TENSA_TRY(tensa_reduce(bins, &(tensa_reduction){.reducer = reducer}, &extreme));
  TENSA_TRY(tensa_get(&extreme, extreme.offset, &value));
  *out = value.integer;
  return TENSA_OK;
}

static tensa_status packed_as(const tensa_tensor *tensor, tensa_dtype dtype, tensa_tensor *out) {
  return tensor->dtype == dtype ? tensa_contiguous(tensor, out)
                                : tensa_cast(tensor, dtype, dtype == TENSA_INT64, out);
}

// A stable sort leaves the weights of each bin in order, so their sum has the host's bits.
static tensa_status add_on_device(const tensa_tensor *bins, const tensa_tensor *weights,
                                  const tensa_tensor *totals) {
  tensa_device *device = tensa_device_of(bins);
  TENSA_SCOPED tensa_tensor sorted = {0}, order = {0}, moved = {0};
  TENSA_TRY(tensa_sort(bins, &(tensa_ordering){0}, &sorted, &order));
  TENSA_TRY(weights ? tensa_take(weights, &order, 0, TENSA_FROM_ZERO, &moved)
                    : tensa_full(&bins->shape, tensa_integer(1), TENSA_UINT64, device, &moved));
  return device->backend->add_at(&sorted, &moved, totals);
}

static tensa_status check_arguments(const tensa_tensor *labels, const tensa_tensor *weights) {
  if (labels->shape.ndim != 1 || tensa_dtypes[labels->dtype].kind > TENSA_KIND_INTEGER)
    return TENSA_REJECT("the labels must be a vector of integers, got %s %s",
                        tensa_dtypes[labels->dtype].name, tensa_shape_text(&labels->shape).text);
  if (!weights) return TENSA_OK;
  if (!tensa_same_shape(&labels->shape, &weights->shape) ||
      tensa_dtypes[weights->dtype].kind > TENSA_KIND_FLOAT)
    return TENSA_REJECT("the weights must be real and of shape %s, got %s %s",
                        tensa_shape_text(&labels->shape).text, tensa_dtypes[weights->dtype].name,
                        tensa_shape_text(&weights->shape).text);
  return check_same_device(tensa_device_of(labels), tensa_device_of(weights));
}

tensa_status tensa_bincount(const tensa_tensor *labels, const tensa_tensor *weights,
                            int64_t least_length, tensa_tensor *out) {
  TENSA_TRY(check_arguments(labels, weights));
  tensa_device *device = tensa_device_of(labels);
  TENSA_SCOPED tensa_tensor bins = {0}, packed_weights = {0};
  TENSA_TRY(packed_as(labels, TENSA_INT64, &bins));
  int64_t lowest = 0, highest = -1;
  if (labels->shape.size[0] > 0) {
    TENSA_TRY(find_extreme(&bins, TENSA_MIN, &lowest));
    TENSA_TRY(find_extreme(&bins, TENSA_MAX, &highest));
  }
  if (lowest < 0) return TENSA_REJECT("labels count from 0, but one is %" PRId64, lowest);
  tensa_shape shape = {1, {larger(smaller(highest, INT64_MAX - 1) + 1, least_length)}};
  TENSA_TRY(
      tensa_full(&shape, tensa_integer(0), weights ? TENSA_FLOAT64 : TENSA_INT64, device, out));
  if (highest < 0) return TENSA_OK;
  tensa_tensor totals = *out;
  if (weights) {
    TENSA_TRY(packed_as(weights, TENSA_FLOAT64, &packed_weights));
    weights = &packed_weights;
  } else {
    totals.dtype = TENSA_UINT64;
  }
  return (device->is_host ? device->backend->add_at : add_on_device)(&bins, weights, &totals);
}
