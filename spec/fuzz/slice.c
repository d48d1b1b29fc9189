// Takes a view's layout and a series of indexes, in Lua's, Python's and TensorFlow's spelling. The
// oracle follows each language's own rules in 128 bits, and counts by looping.
#include "fuzz.h"
#include "tensa/index.h"

enum { LONGEST_LOOP = 512 };

typedef struct {
  const uint8_t *at, *end;
} input;

static uint8_t take_byte(input *in) { return in->at < in->end ? *in->at++ : 0; }

// Mostly small, often near a power of two or an end of the range, and sometimes anything.
static int64_t take_integer(input *in) {
  uint8_t kind = take_byte(in);
  if (kind < 160) return (kind + 16) % 33 - 16;
  uint64_t bits = 0;
  if (kind < 224) bits = (UINT64_C(1) << (kind - 160)) + (uint64_t)(take_byte(in) % 5 - 2);
  for (int i = 0; kind >= 224 && i < 8; i++) bits = bits << 8 | take_byte(in);
  return (int64_t)(take_byte(in) % 2 ? -bits : bits);
}

// Gives the number of elements in the storage. Some axes are reversed, and some broadcast.
static int64_t take_view(input *in, tensa_tensor *view) {
  *view = (tensa_tensor){.shape.ndim = take_byte(in) % (TENSA_MAX_RANK + 1)};
  int64_t elements = 1, stored = 1;
  for (int axis = view->shape.ndim - 1; axis >= 0; axis--) {
    int64_t size = take_integer(in), direction = take_byte(in) % 3 - 1;
    if (size < 0 || size > INT64_MAX / elements) size = 1;
    view->shape.size[axis] = size;
    view->strides[axis] = direction * stored;
    if (size == 0) continue;
    if (direction < 0) view->offset += (size - 1) * stored;
    if (direction != 0) stored *= size;
    elements *= size;
  }
  return stored;
}

static void take_index(input *in, tensa_origin origin, tensa_index *out) {
  *out = (tensa_index){.origin = origin, .count = take_byte(in) % (TENSA_MAX_INDEX_ENTRIES + 1)};
  for (int i = 0; i < out->count; i++) {
    uint8_t bits = take_byte(in);
    tensa_index_entry *entry = &out->entries[i];
    *entry = (tensa_index_entry){.kind = bits % 4, .has_first = bits & 4, .has_last = bits & 8};
    entry->first = take_integer(in);
    entry->last = take_integer(in);
    entry->step = take_integer(in);
  }
}

// Spells an index with masks, with stray bits where a mask of higher precedence overrules them.
// Gives whether TensorFlow accepts its strides.
static bool spell_with_masks(input *in, const tensa_index *index, tensa_strided_slice *out) {
  *out = (tensa_strided_slice){.count = index->count};
  bool is_valid = true;
  for (int i = 0; i < index->count; i++) {
    const tensa_index_entry *entry = &index->entries[i];
    uint64_t bit = UINT64_C(1) << i, stray = take_byte(in);
    out->begin[i] = entry->first, out->end[i] = entry->last, out->strides[i] = entry->step;
    if (!entry->has_first) out->begin_mask |= bit;
    if (!entry->has_last) out->end_mask |= bit;
    bool is_ellipsis = entry->kind == TENSA_ENTRY_ELLIPSIS;
    bool is_new = entry->kind == TENSA_ENTRY_NEW_AXIS || (is_ellipsis && stray & 1);
    if (is_ellipsis) out->ellipsis_mask |= bit;
    if (is_new) out->new_axis_mask |= bit;
    if (entry->kind == TENSA_ENTRY_POSITION || ((is_new || is_ellipsis) && stray & 2))
      out->shrink_axis_mask |= bit;
    if (entry->kind == TENSA_ENTRY_POSITION && entry->step <= 0) is_valid = false;
  }
  return is_valid;
}

typedef struct {
  wide first, stop, step; // from 0, stopping before `stop`
} walk;

static wide clamp(wide value, wide low, wide high) {
  return value < low ? low : value > high ? high : value;
}

// As slice.indices.
static walk python_walk(const tensa_index_entry *entry, wide size) {
  bool forward = entry->step > 0;
  wide low = forward ? 0 : -1, high = forward ? size : size - 1;
  walk out = {forward ? low : high, forward ? high : low, entry->step};
  if (entry->has_first) out.first = clamp(entry->first + (entry->first < 0 ? size : 0), low, high);
  if (entry->has_last) out.stop = clamp(entry->last + (entry->last < 0 ? size : 0), low, high);
  return out;
}

// As a numeric for, with bounds pulled in like those of string.sub.
static walk lua_walk(const tensa_index_entry *entry, wide size) {
  bool forward = entry->step > 0;
  wide first = forward ? 1 : size, last = forward ? size : 1;
  if (entry->has_first) first = entry->first + (entry->first < 0 ? size + 1 : 0);
  if (entry->has_last) last = entry->last + (entry->last < 0 ? size + 1 : 0);
  if (forward) return (walk){(first < 1 ? 1 : first) - 1, last > size ? size : last, entry->step};
  return (walk){(first > size ? size : first) - 1, (last < 1 ? 1 : last) - 2, entry->step};
}

static wide count_steps(walk path) {
  wide count = 0, sign = path.step > 0 ? 1 : -1;
  for (wide at = path.first; (path.stop - at) * sign > 0; at += path.step)
    if (++count > LONGEST_LOOP) return (path.stop - sign - path.first) / path.step + 1;
  return count;
}

typedef struct {
  int ndim;
  wide offset, size[TENSA_MAX_RANK + TENSA_MAX_INDEX_ENTRIES];
  wide stride[TENSA_MAX_RANK + TENSA_MAX_INDEX_ENTRIES];
} expectation;

static void add_axis(expectation *out, wide size, wide stride) {
  out->size[out->ndim] = size;
  out->stride[out->ndim++] = stride;
}

static bool expect_axis(const tensa_index_entry *entry, bool is_lua, wide size, wide stride,
                        expectation *out) {
  if (entry->kind == TENSA_ENTRY_POSITION) {
    wide position = entry->first < 0 ? entry->first + size : entry->first - is_lua;
    if (position < 0 || position >= size) return false;
    out->offset += position * stride;
    return true;
  }
  bool has_low_zero =
      entry->step > 0 ? entry->has_first && entry->first == 0 : entry->has_last && entry->last == 0;
  if (entry->step == 0 || (is_lua && has_low_zero)) return false;
  walk path = is_lua ? lua_walk(entry, size) : python_walk(entry, size);
  wide count = count_steps(path);
  if (count > 0) out->offset += path.first * stride;
  add_axis(out, count, path.step * stride);
  return true;
}

static bool expect_slice(const tensa_tensor *view, const tensa_index *index, expectation *out) {
  *out = (expectation){.offset = view->offset};
  int spare = view->shape.ndim, ellipses = 0, axis = 0;
  for (int i = 0; i < index->count; i++) {
    tensa_entry_kind kind = index->entries[i].kind;
    spare -= kind == TENSA_ENTRY_POSITION || kind == TENSA_ENTRY_RANGE;
    ellipses += kind == TENSA_ENTRY_ELLIPSIS;
  }
  if (spare < 0 || ellipses > 1) return false;
  for (int i = 0; i <= index->count; i++) {
    tensa_entry_kind kind = i < index->count ? index->entries[i].kind : TENSA_ENTRY_ELLIPSIS;
    if (kind == TENSA_ENTRY_NEW_AXIS) {
      add_axis(out, 1, 0);
    } else if (kind == TENSA_ENTRY_ELLIPSIS) {
      for (; spare > 0; spare--, axis++) add_axis(out, view->shape.size[axis], view->strides[axis]);
    } else {
      if (!expect_axis(&index->entries[i], index->origin == TENSA_FROM_ONE, view->shape.size[axis],
                       view->strides[axis], out))
        return false;
      axis++;
    }
  }
  return out->ndim <= TENSA_MAX_RANK;
}

static void check_view(const tensa_tensor *view, const expectation *expected, int64_t stored) {
  assert(view->shape.ndim == expected->ndim);
  wide lowest = view->offset, highest = view->offset;
  bool is_empty = false;
  for (int axis = 0; axis < expected->ndim; axis++) {
    assert(view->shape.size[axis] == expected->size[axis]);
    is_empty |= expected->size[axis] == 0;
    if (expected->size[axis] < 2) continue;
    assert(view->strides[axis] == expected->stride[axis]);
    *(view->strides[axis] < 0 ? &lowest : &highest) +=
        (expected->size[axis] - 1) * view->strides[axis];
  }
  assert(lowest >= 0 && highest < stored);
  assert(is_empty || view->offset == expected->offset);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  enum { LUA, PYTHON, TENSORFLOW, SPELLINGS };
  input in = {data, data + size};
  tensa_tensor view;
  int64_t stored = take_view(&in, &view);
  while (in.at < in.end) {
    int spelling = take_byte(&in) % SPELLINGS;
    tensa_index index;
    take_index(&in, spelling == LUA ? TENSA_FROM_ONE : TENSA_FROM_ZERO, &index);
    expectation expected;
    bool is_valid = expect_slice(&view, &index, &expected);
    tensa_status status = TENSA_OK;
    if (spelling == TENSORFLOW) {
      tensa_strided_slice masks;
      is_valid &= spell_with_masks(&in, &index, &masks);
      memset(&index, 0, sizeof index);
      status = tensa_index_from_strided_slice(&masks, &index);
    }
    if (status == TENSA_OK) status = tensa_slice(&view, &index);
    assert((status == TENSA_OK) == is_valid);
    if (is_valid) check_view(&view, &expected, stored);
  }
  return 0;
}
