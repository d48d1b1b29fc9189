#include "generate.h"

#include <math.h>
#include <string.h>

enum {
  DISTINCT_VALUES = 4096, // in one buffer; making each afresh would take most of the test's time
  MOST_SPREAD = 4,        // how many times its own size a strided view may cover
};

static uint64_t state;

void seed_generator(uint64_t seed) { state = seed; }

// SplitMix64.
static uint64_t any_bits(void) {
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

int64_t between(int64_t low, int64_t high) {
  return low + (int64_t)((unsigned __int128)any_bits() * (uint64_t)(high - low + 1) >> 64);
}

tensa_dtype any_dtype(void) {
  static const tensa_dtype common[] = {TENSA_UINT8, TENSA_FLOAT32, TENSA_FLOAT32, TENSA_FLOAT16};
  return one_in(2) ? ONE_OF(common) : (tensa_dtype)between(0, TENSA_STRING - 1);
}

tensa_dtype any_real_dtype(void) {
  for (;;) {
    tensa_dtype dtype = any_dtype();
    if (kind_of(dtype) == TENSA_KIND_INTEGER) return dtype;
    if (kind_of(dtype) == TENSA_KIND_FLOAT && size_of(dtype) > 1) return dtype;
  }
}

int64_t any_channel_count(void) {
  static const int64_t counts[] = {1, 2, 2, 3, 3, 3, 4, 4, 5};
  return ONE_OF(counts);
}

// Short and long sides are equally likely, and many are on or beside a multiple of a vector.
static int64_t any_side(int64_t longest) {
  int64_t side = (int64_t)pow((double)longest + 1, (double)between(0, 999) / 1000);
  return side >= 16 && one_in(3) ? side / 16 * 16 + between(-1, 1) : side;
}

tensa_shape any_shape(int64_t budget) {
  static const int ranks[] = {1, 2, 2, 2, 3, 3, 3, 4, 4, 5};
  tensa_shape shape = {.ndim = budget == 1 ? 0 : ONE_OF(ranks)};
  if (shape.ndim == 0) return shape;
  int longest = (int)between(0, shape.ndim - 1);
  int channels = one_in(2) ? shape.ndim - 1 : (int)between(-1, shape.ndim - 1);
  for (int axis = shape.ndim - 1; axis >= 0; axis--) {
    if (axis == longest) continue;
    shape.size[axis] = axis == channels ? any_channel_count() : any_side(budget);
    budget = (budget + shape.size[axis] - 1) / shape.size[axis];
  }
  shape.size[longest] = budget;
  return shape;
}

static long double awkward_value(void) {
  static const long double specials[] = {0, 0.5, 1, INFINITY, NAN, 448, 65504, 65520};
  static const int powers[] = {-149, -24, -14, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64};
  long double magnitude = ONE_OF(specials);
  if (one_in(2)) {
    magnitude = ldexpl(1, ONE_OF(powers));
    magnitude += (long double)between(-2, 2) / 2;
  }
  return one_in(2) ? magnitude : -magnitude;
}

static void any_part(tensa_dtype dtype, value_style style, void *to) {
  if (dtype == TENSA_BOOL) {
    *(uint8_t *)to = one_in(2);
  } else if (style == SMALL_INTEGERS) {
    encode(real_number(between(-3, 3)), dtype, false, to);
  } else if (style == MODERATE_VALUES && kind_of(dtype) == TENSA_KIND_FLOAT) {
    encode(real_number((int64_t)any_bits() * 0x1p-60L), dtype, false, to);
  } else if (one_in(2)) {
    encode(real_number(one_in(3) ? awkward_value() : between(-1200, 1200) / 4.0L), dtype, false,
           to);
  } else {
    uint64_t bits = any_bits();
    memcpy(to, &bits, size_of(dtype));
  }
}

void any_element(tensa_dtype dtype, value_style style, void *to) {
  tensa_dtype part = tensa_dtypes[dtype].part;
  any_part(part, style, to);
  if (part != dtype) any_part(part, style, (char *)to + size_of(part));
}

static tensa_tensor any_buffer(int64_t count, tensa_dtype dtype, value_style style) {
  tensa_tensor buffer = new_tensor(&(tensa_shape){1, {count}}, dtype);
  char *elements = tensa_host_data(&buffer);
  size_t size = size_of(dtype);
  for (int64_t i = 0; i < count; i++)
    if (i < DISTINCT_VALUES)
      any_element(dtype, style, elements + i * size);
    else
      memcpy(elements + i * size, elements + any_bits() % DISTINCT_VALUES * size, size);
  return buffer;
}

static void move_entry(int *order, int from, int to) {
  int moved = order[from];
  for (; from != to; from += from < to ? 1 : -1) order[from] = order[from + (from < to ? 1 : -1)];
  order[to] = moved;
}

// Sets the strides and offset, and returns how many elements lie from the lowest to the highest.
static int64_t lay_out(tensa_tensor *view) {
  static const int rarities[] = {1000, 1000, 8, 8, 4, 2};
  int ndim = view->shape.ndim, rarity = ONE_OF(rarities), order[TENSA_MAX_RANK] = {0};
  for (int axis = 0; axis < ndim; axis++) order[axis] = axis;
  while (ndim > 1 && one_in(3)) {
    int from = (int)between(0, ndim - 1);
    move_entry(order, from, one_in(2) ? ndim - 1 : (int)between(0, ndim - 1));
  }
  int64_t pitch = 1, spread = 1, span = 1;
  for (int i = ndim - 1; i >= 0; i--) {
    int64_t size = view->shape.size[order[i]], step = 1;
    if (spread < MOST_SPREAD && one_in(rarity)) step = between(1, MOST_SPREAD / spread);
    spread *= step;
    int64_t stride = pitch * step, reach = size > 0 ? (size - 1) * stride : 0;
    bool is_reversed = one_in(rarity);
    view->strides[order[i]] = is_reversed ? -stride : stride;
    view->offset += is_reversed ? reach : 0;
    span += reach;
    pitch = stride * (size > 0 ? size : 1) + (one_in(rarity) ? pitch : 0);
  }
  return span;
}

tensa_tensor any_view(const tensa_shape *shape, tensa_dtype dtype, value_style style,
                      tensa_tensor *buffer) {
  tensa_tensor view = {.dtype = dtype, .shape = *shape};
  int64_t span = lay_out(&view), guard = buffer ? GUARD_ELEMENTS : 0;
  int64_t before = guard + (one_in(2) ? between(1, 33) : 0);
  tensa_tensor whole = any_buffer(before + span + guard, dtype, style);
  if (buffer) tensa_share(&whole, buffer);
  view.storage = whole.storage;
  view.offset += whole.offset + before;
  return view;
}

tensa_tensor any_operand(const tensa_shape *shape, tensa_dtype dtype, value_style style) {
  if (one_in(2)) return any_view(shape, dtype, style, NULL);
  tensa_shape own = {.ndim = one_in(2) ? shape->ndim : (int)between(0, shape->ndim)};
  for (int axis = 0; axis < own.ndim; axis++)
    own.size[axis] = one_in(2) ? 1 : shape->size[axis + shape->ndim - own.ndim];
  return any_view(&own, dtype, style, NULL);
}

tensa_tensor broadcast(const tensa_tensor *view, const tensa_shape *shape) {
  tensa_tensor wide = *view;
  wide.shape = *shape;
  for (int axis = 0; axis < shape->ndim; axis++) {
    int own = axis - (shape->ndim - view->shape.ndim);
    wide.strides[axis] = own < 0 || view->shape.size[own] == 1 ? 0 : view->strides[own];
  }
  return wide;
}

tensa_tensor with_axes_last(const tensa_tensor *view, uint32_t axis_mask) {
  tensa_tensor moved = *view;
  int next = 0;
  for (uint32_t is_last = 0; is_last <= 1; is_last++)
    for (int axis = 0; axis < view->shape.ndim; axis++) {
      if ((axis_mask >> axis & 1) != is_last) continue;
      moved.shape.size[next] = view->shape.size[axis];
      moved.strides[next++] = view->strides[axis];
    }
  return moved;
}
