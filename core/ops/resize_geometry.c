// The sizes and offsets of a resize. The order of the floating-point steps is that of the tools
// being matched, since it decides which way a size rounds.
#include <inttypes.h>
#include <math.h>

#include "base/integers.h"
#include "tensa/resize.h"

// Tables of taps hold positions as int32.
static const int64_t LONGEST_SIDE = INT32_MAX;

// Sides are worked out as doubles, so that an absurd one is refused before it can overflow.
typedef struct {
  double height, width;
} real_extent;

static real_extent oriented(real_extent like, double short_side, double long_side) {
  return like.height <= like.width ? (real_extent){short_side, long_side}
                                   : (real_extent){long_side, short_side};
}

static real_extent fit_edges(real_extent old, double shortest, double longest) {
  double short_side = fmin(old.height, old.width), long_side = fmax(old.height, old.width);
  if (long_side / short_side * shortest > longest) shortest = longest * short_side / long_side;
  if (nearbyint(shortest) == short_side) return old;
  return oriented(old, nearbyint(shortest), trunc(shortest * long_side / short_side));
}

static real_extent fitted(real_extent old, const tensa_resizing *how, double *scale) {
  real_extent size = {(double)how->size.height, (double)how->size.width};
  *scale = fmin(size.height / old.height, size.width / old.width);
  switch (how->fit) {
    case TENSA_FIT_UNCHANGED: return old;
    case TENSA_FIT_STRETCH: return size;
    case TENSA_FIT_SHORTEST_EDGE: return fit_edges(old, (double)how->shortest_edge, INFINITY);
    case TENSA_FIT_BOTH_EDGES:
      return fit_edges(old, (double)how->shortest_edge, (double)how->longest_edge);
    case TENSA_FIT_INSIDE:
      return (real_extent){trunc(old.height * *scale), trunc(old.width * *scale)};
    default: return (real_extent){nearbyint(old.height * *scale), nearbyint(old.width * *scale)};
  }
}

static tensa_status resized_extent(tensa_extent old, const tensa_resizing *how,
                                   tensa_placement *out) {
  out->resized = old;
  if (how->fit == TENSA_FIT_UNCHANGED) return TENSA_OK;
  if (smaller(old.height, old.width) < 1 || larger(old.height, old.width) > LONGEST_SIDE)
    return TENSA_REJECT("cannot resize an image of %" PRId64 " x %" PRId64
                        "; each side must be from 1 to %" PRId64,
                        old.height, old.width, LONGEST_SIDE);
  real_extent size = fitted((real_extent){(double)old.height, (double)old.width}, how, &out->scale);
  if (fmin(size.height, size.width) < 1 || fmax(size.height, size.width) > (double)LONGEST_SIDE)
    return TENSA_REJECT("an image of %" PRId64 " x %" PRId64
                        " would become %.0f x %.0f; each side must be from 1 to %" PRId64,
                        old.height, old.width, size.height, size.width, LONGEST_SIDE);
  out->resized = (tensa_extent){(int64_t)size.height, (int64_t)size.width};
  return TENSA_OK;
}

static int64_t crop_offset(int64_t size, int64_t crop, tensa_crop_rounding rounding) {
  int64_t spare = size - crop, down = spare >> 1;
  // torchvision pads before it crops, and puts the odd pixel of padding last.
  bool rounds_up = rounding == TENSA_ROUND_EVEN && spare % 2 != 0 && (spare < 0 || down % 2 != 0);
  return down + rounds_up;
}

tensa_status tensa_place(const tensa_shape *shape, const tensa_resizing *how,
                         tensa_placement *out) {
  if (shape->ndim != 3 && shape->ndim != 4)
    return TENSA_REJECT("the image must have shape {height, width, channels} or {count, height, "
                        "width, channels}, got %s",
                        tensa_shape_text(shape).text);
  const int64_t *sides = &shape->size[shape->ndim - 3];
  *out = (tensa_placement){.scale = 1};
  TENSA_TRY(resized_extent((tensa_extent){sides[0], sides[1]}, how, out));
  out->cropped = how->crop.height > 0 ? how->crop : out->resized;
  out->top = crop_offset(out->resized.height, out->cropped.height, how->rounding);
  out->left = crop_offset(out->resized.width, out->cropped.width, how->rounding);
  return TENSA_OK;
}
