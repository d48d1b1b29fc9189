// A resize is two passes, one along each axis, over only the lines that the window depends on.
#include "tensa/resize.h"

#include <inttypes.h>
#include <string.h>

#include "backend/backend.h"
#include "backend/resize_pass.h"
#include "backend/run.h"
#include "base/integers.h"
#include "ops/resize_taps.h"
#include "plan/lowering.h"
#include "tensa/copy.h"

enum { ROW_AXIS = 1, COLUMN_AXIS, CHANNEL_AXIS };

// ---- Alpha: colours are weighed by it, so that invisible pixels do not bleed into visible ones.

static step_id emit_premultiplied(tensa_expression *expression, step_id color, step_id alpha) {
  step_id product = emit_binary(expression, TENSA_OP_MULTIPLY, color, alpha);
  if (dtype_of(expression, color) == TENSA_FLOAT32) return product;
  // Divides by 255, to nearest.
  step_id biased = emit_with(expression, TENSA_OP_ADD, product, 128);
  step_id high = emit_with(expression, TENSA_OP_SHIFT_RIGHT, biased, 8);
  return emit_with(expression, TENSA_OP_SHIFT_RIGHT,
                   emit_binary(expression, TENSA_OP_ADD, biased, high), 8);
}

static step_id emit_restored(tensa_expression *expression, step_id color, step_id alpha) {
  step_id restored = dtype_of(expression, color) == TENSA_FLOAT32
                         ? emit_binary(expression, TENSA_OP_DIVIDE, color, alpha)
                         : emit_binary(expression, TENSA_OP_FLOOR_DIVIDE,
                                       emit_with(expression, TENSA_OP_MULTIPLY, color, 255), alpha);
  return emit_where(expression, emit_with(expression, TENSA_OP_EQ, alpha, 0), color, restored);
}

typedef step_id alpha_formula(tensa_expression *expression, step_id color, step_id alpha);

static tensa_tensor last_channel(const tensa_tensor *images) {
  tensa_tensor view = *images;
  tensa_narrow(&view, CHANNEL_AXIS, view.shape.size[CHANNEL_AXIS] - 1, 1);
  return view;
}

static tensa_status apply_alpha(alpha_formula *formula, const tensa_tensor *from,
                                const tensa_tensor *to) {
  tensa_tensor alpha = last_channel(from), new_alpha = last_channel(to);
  tensa_dtype wide = to->dtype == TENSA_UINT8 ? TENSA_UINT16 : TENSA_FLOAT32;
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  step_id color = emit_cast(&expression, emit_load(&expression, from), wide);
  color = formula(&expression, color, emit_cast(&expression, emit_load(&expression, &alpha), wide));
  TENSA_TRY(plan_store(&expression, emit_saturating_cast(&expression, color, to->dtype), to));
  return tensa_assign(&new_alpha, &alpha);
}

// ---- The passes. Images here are {count, height, width, channels}.

static bool has_packed_rows(const tensa_tensor *images) {
  int64_t channels = images->shape.size[CHANNEL_AXIS];
  return (channels == 1 || images->strides[CHANNEL_AXIS] == 1) &&
         images->strides[COLUMN_AXIS] == channels;
}

static tensa_status run_pass(const tensa_tensor *from, const tensa_tensor *taps, bool is_vertical,
                             resize_formula formula, const tensa_tensor *to) {
  tensa_device *device = tensa_device_of(to);
  TENSA_SCOPED tensa_tensor packed = {0}, device_taps = {0};
  if (!has_packed_rows(from)) TENSA_TRY(tensa_clone(from, &packed));
  TENSA_TRY(tensa_to_device(taps, device, &device_taps));
  resize_pass pass = {formula, is_vertical, packed.storage ? &packed : from, &device_taps, to};
  return device->backend->resize(&pass);
}

static int axis_of(const resized_axis *axis) { return axis->is_vertical ? ROW_AXIS : COLUMN_AXIS; }

static tensa_status run_passes(const tensa_tensor *images, const resized_axis axes[2],
                               const tensa_resizing *how, const tensa_tensor *to) {
  const resize_convention *convention = &resize_conventions[how->convention];
  resize_formula formulas[] = {convention->for_floats, convention->for_floats};
  if (images->dtype == TENSA_UINT8) memcpy(formulas, convention->for_bytes, sizeof formulas);
  tensa_tensor from = *images;
  TENSA_SCOPED tensa_tensor first_taps = {0}, second_taps = {0}, halfway = {0};
  tensa_tensor *taps[] = {&first_taps, &second_taps};
  for (int i = 0; i < 2; i++) {
    line_range needed = {axes[i].first, axes[i].count};
    // The two-tap formulas may change the dtype from pass to pass, so they need both.
    if (axes[i].from != axes[i].to || convention->for_floats == LERP_FLOATS)
      TENSA_TRY(make_taps(&axes[i], how, taps[i], &needed));
    tensa_narrow(&from, axis_of(&axes[i]), needed.first, needed.count);
  }
  if (!first_taps.storage || !second_taps.storage) {
    int only = first_taps.storage ? 0 : 1;
    return run_pass(&from, taps[only], axes[only].is_vertical, formulas[only], to);
  }
  tensa_shape shape = from.shape;
  shape.size[axis_of(&axes[0])] = axes[0].count;
  bool widens = formulas[0] == OPENCV_ACROSS;
  TENSA_TRY(tensa_empty(&shape, widens ? TENSA_UINT16 : to->dtype, tensa_device_of(to), &halfway));
  TENSA_TRY(run_pass(&from, &first_taps, axes[0].is_vertical, formulas[0], &halfway));
  return run_pass(&halfway, &second_taps, axes[1].is_vertical, formulas[1], to);
}

static tensa_status resize_into(const tensa_tensor *images, resized_axis rows, resized_axis columns,
                                const tensa_resizing *how, const tensa_tensor *to) {
  if (rows.from == rows.to && columns.from == columns.to) {
    tensa_tensor kept = *images;
    tensa_narrow(&kept, ROW_AXIS, rows.first, rows.count);
    tensa_narrow(&kept, COLUMN_AXIS, columns.first, columns.count);
    return tensa_assign(to, &kept);
  }
  const resize_convention *convention = &resize_conventions[how->convention];
  bool rows_first = convention->goes_down_first && convention->goes_down_first(&rows, &columns);
  resized_axis axes[] = {rows_first ? rows : columns, rows_first ? columns : rows};
  if (!how->alpha || how->filter == TENSA_NEAREST) return run_passes(images, axes, how, to);

  TENSA_SCOPED tensa_tensor weighed = {0}, resized = {0};
  TENSA_TRY(tensa_empty(&images->shape, to->dtype, tensa_device_of(to), &weighed));
  TENSA_TRY(tensa_empty(&to->shape, to->dtype, tensa_device_of(to), &resized));
  TENSA_TRY(apply_alpha(emit_premultiplied, images, &weighed));
  TENSA_TRY(run_passes(&weighed, axes, how, &resized));
  return apply_alpha(emit_restored, &resized, to);
}

// ---- The window

// Narrows `target` to the part of the window that lies on the image.
static resized_axis clip_window(tensa_tensor *target, int axis, int64_t from, int64_t to,
                                int64_t offset) {
  int64_t length = target->shape.size[axis];
  offset = smaller(larger(offset, -length), to);
  int64_t first = larger(offset, 0), count = smaller(length - (first - offset), to - first);
  tensa_narrow(target, axis, first - offset, count);
  return (resized_axis){axis == ROW_AXIS, target->dtype == TENSA_UINT8, from, to, first, count};
}

static tensa_status check_sizes(const tensa_tensor *image, const tensa_resizing *how) {
  const int64_t *old = &image->shape.size[image->shape.ndim - 3];
  if (old[0] == how->height && old[1] == how->width && how->convention != TENSA_TENSORFLOW)
    return TENSA_OK;
  if (image->dtype != TENSA_UINT8 && image->dtype != TENSA_FLOAT32)
    return TENSA_REJECT("the image must be uint8 or float32, got %s; cast it first",
                        tensa_dtypes[image->dtype].name);
  // Tables of taps hold positions as int32.
  if (smaller(smaller(old[0], old[1]), smaller(how->height, how->width)) < 1 ||
      larger(larger(old[0], old[1]), larger(how->height, how->width)) > INT32_MAX)
    return TENSA_REJECT("an image of %" PRId64 " x %" PRId64 " would become %" PRId64 " x %" PRId64
                        "; each side must be from 1 to %d",
                        old[0], old[1], how->height, how->width, INT32_MAX);
  return TENSA_OK;
}

static tensa_status check_resizing(const tensa_tensor *image, const tensa_resizing *how) {
  if (image->shape.ndim != 3 && image->shape.ndim != 4)
    return TENSA_REJECT("the image must have 3 or 4 axes, got %d", image->shape.ndim);
  static const char *const manners[] = {"", " with antialias", " without antialias"};
  if (!tap_rule_for(how))
    return TENSA_REJECT("the convention %s has no filter %s%s",
                        tensa_convention_names[how->convention], tensa_filter_names[how->filter],
                        manners[how->antialiasing]);
  if (how->alpha && image->shape.size[image->shape.ndim - 1] < 2)
    return TENSA_REJECT("alpha needs at least two channels, got shape %s",
                        tensa_shape_text(&image->shape).text);
  return check_sizes(image, how);
}

tensa_status tensa_resize(const tensa_tensor *image, const tensa_resizing *how, tensa_tensor *out) {
  element_bytes unused;
  TENSA_TRY(check_resizing(image, how));
  bool gives_floats = resize_conventions[how->convention].for_bytes[0] == LERP_BYTES;
  tensa_dtype dtype = gives_floats ? TENSA_FLOAT32 : image->dtype;
  TENSA_TRY(tensa_scalar_store(how->fill, dtype, &unused));
  tensa_shape shape = image->shape;
  shape.size[shape.ndim - 3] = how->window.height;
  shape.size[shape.ndim - 2] = how->window.width;
  TENSA_TRY(tensa_empty(&shape, dtype, tensa_device_of(image), out));

  tensa_tensor from = *image, to = *out;
  if (shape.ndim == 3) {
    TENSA_TRY(tensa_expand_dims(&from, 0, TENSA_FROM_ZERO));
    TENSA_TRY(tensa_expand_dims(&to, 0, TENSA_FROM_ZERO));
  }
  const int64_t *old = from.shape.size;
  resized_axis rows = clip_window(&to, ROW_AXIS, old[ROW_AXIS], how->height, how->window.top);
  resized_axis columns =
      clip_window(&to, COLUMN_AXIS, old[COLUMN_AXIS], how->width, how->window.left);
  if (rows.count < how->window.height || columns.count < how->window.width)
    TENSA_TRY(tensa_fill(out, how->fill));
  if (tensa_element_count(&to.shape) == 0) return TENSA_OK;
  return resize_into(&from, rows, columns, how, &to);
}
