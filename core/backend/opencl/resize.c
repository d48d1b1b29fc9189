// Launching kernels/resize.cl.
#include "backend/opencl/launch.h"
#include "backend/resize_pass.h"

typedef struct {
  int64_t offset, image_stride, row_stride;
} image_layout;

typedef struct {
  int64_t formula, is_vertical, count, height, row_length, channels, taps_stride;
  image_layout in, out;
} pass_layout;

static image_layout layout_of(const tensa_tensor *images) {
  return (image_layout){images->offset, images->strides[0], images->strides[1]};
}

tensa_status opencl_resize(const resize_pass *pass) {
  const int64_t *size = pass->out->shape.size;
  pass_layout layout = {.formula = pass->formula,
                        .is_vertical = pass->is_vertical,
                        .count = tensa_element_count(&pass->out->shape),
                        .height = size[1],
                        .row_length = size[2] * size[3],
                        .channels = size[3],
                        .taps_stride = pass->taps->shape.size[1],
                        .in = layout_of(pass->in),
                        .out = layout_of(pass->out)};
  kernel_source source = {{.family = RESIZE_KERNELS, .dtype = pass->out->dtype}, NULL};
  kernel_call call = {.name = "resize", .items = layout.count};
  call_pass(&call, &layout, sizeof layout);
  call_pass_buffer(&call, pass->in->storage);
  call_pass_buffer(&call, pass->taps->storage);
  call_pass_buffer(&call, pass->out->storage);
  return opencl_launch(as_opencl(tensa_device_of(pass->out)), &source, &call);
}
