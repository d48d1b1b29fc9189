// Launching the kernels that carry no program: indexed copies, scans, sorts and masks.
#include "backend/opencl/launch.h"
#include "base/integers.h"

enum { MASK_CHUNKS = 1 << 14, SHORTEST_MASK_CHUNK = 64 };

// So many lines keep a GPU busy without being cut into chunks.
enum { ENOUGH_LINES = 1 << 14, SCAN_CHUNK = 64 };

static void pass_numbers(kernel_call *call, const int64_t *numbers, int count) {
  for (int i = 0; i < count; i++) call_pass(call, &numbers[i], sizeof *numbers);
}

tensa_status opencl_copy_indexed(tensa_device *device, const strided_loop *loop,
                                 copy_direction direction) {
  kernel_source source = {
      {.family = INDEXED_KERNELS, .dtype = bits_dtype(loop->operands[DENSE_OPERAND].dtype)}, NULL};
  int64_t numbers[] = {tensa_element_count(&loop->shape), direction == GATHER};
  kernel_call call = {.name = "copy_indexed", .items = numbers[0]};
  layout_argument layout;
  call_pass_layout(&call, &source, loop, &layout);
  pass_numbers(&call, numbers, 2);
  for (int i = 0; i < loop->count; i++) call_pass_buffer(&call, loop->operands[i].storage);
  return opencl_launch(as_opencl(device), &source, &call);
}

// As in kernels/scan.cl.
typedef struct {
  int64_t count, length, inner, chunks, chunk_length;
} chunked_lines;

// NOLINTBEGIN(misc-no-recursion): each level is SCAN_CHUNK times shorter
static tensa_status scan_in_chunks(const tensa_tensor *values, const kernel_source *source) {
  tensa_device *device = tensa_device_of(values);
  tensa_shape shape = values->shape;
  shape.size[1] = divide_up(shape.size[1], SCAN_CHUNK);
  TENSA_SCOPED tensa_tensor totals = {0};
  TENSA_TRY(tensa_empty(&shape, values->dtype, device, &totals));
  chunked_lines lines = {tensa_element_count(&shape), values->shape.size[1], shape.size[2],
                         shape.size[1], SCAN_CHUNK};
  kernel_call call = {.name = "sum_chunks", .items = lines.count};
  call_pass(&call, &lines, sizeof lines);
  call_pass_buffer(&call, values->storage);
  call_pass_buffer(&call, totals.storage);
  TENSA_TRY(opencl_launch(as_opencl(device), source, &call));
  TENSA_TRY(opencl_scan(&totals));
  call.name = "scan_chunks";
  return opencl_launch(as_opencl(device), source, &call);
}

tensa_status opencl_scan(const tensa_tensor *values) {
  const int64_t *size = values->shape.size;
  kernel_source source = {{.family = SCAN_KERNELS, .dtype = values->dtype}, NULL};
  if (as_opencl(tensa_device_of(values))->has_lanes && values->dtype == TENSA_UINT64 &&
      size[0] * size[2] < ENOUGH_LINES && size[1] / SCAN_CHUNK >= 4)
    return scan_in_chunks(values, &source);
  int64_t numbers[] = {size[0] * size[2], size[1], size[2]};
  kernel_call call = {.name = "scan", .items = numbers[0]};
  pass_numbers(&call, numbers, 3);
  call_pass_buffer(&call, values->storage);
  return opencl_launch(as_opencl(tensa_device_of(values)), &source, &call);
}
// NOLINTEND(misc-no-recursion)

tensa_status opencl_scan_products(const tensa_tensor *values) {
  const int64_t *size = values->shape.size;
  tensa_dtype part = tensa_dtypes[values->dtype].part;
  kernel_source source = {{.family = SCAN_KERNELS, .dtype = part}, NULL};
  int64_t numbers[] = {size[0] * size[2], size[1], size[2], part == values->dtype ? 1 : 2};
  kernel_call call = {.name = "scan_products", .items = numbers[0]};
  pass_numbers(&call, numbers, 4);
  call_pass_buffer(&call, values->storage);
  return opencl_launch(as_opencl(tensa_device_of(values)), &source, &call);
}

tensa_status opencl_add_at(const tensa_tensor *bins, const tensa_tensor *weights,
                           const tensa_tensor *totals) {
  kernel_source source = {{.family = SCAN_KERNELS, .dtype = totals->dtype}, NULL};
  kernel_call call = {.name = "add_at", .items = bins->shape.size[0]};
  pass_numbers(&call, bins->shape.size, 1);
  call_pass_buffer(&call, bins->storage);
  call_pass_buffer(&call, weights->storage);
  call_pass_buffer(&call, totals->storage);
  return opencl_launch(as_opencl(tensa_device_of(bins)), &source, &call);
}

static const kernel_source order_source = {{.family = ORDER_KERNELS, .dtype = TENSA_UINT64}, NULL};

tensa_status opencl_argsort(const tensa_tensor *keys, const tensa_tensor *positions) {
  tensa_device *device = tensa_device_of(keys);
  int64_t count = tensa_element_count(&keys->shape), length = keys->shape.size[1];
  TENSA_SCOPED tensa_tensor spare_keys = {0}, even_order = {0}, odd_order = {0};
  TENSA_TRY(tensa_empty(&keys->shape, TENSA_UINT64, device, &spare_keys));
  TENSA_TRY(tensa_empty(&keys->shape, TENSA_INT64, device, &even_order));
  TENSA_TRY(tensa_empty(&keys->shape, TENSA_INT64, device, &odd_order));
  tensa_storage *key_buffers[] = {keys->storage, spare_keys.storage},
                *orders[] = {even_order.storage, odd_order.storage};
  for (int64_t width = 1, side = 0;; width *= 2, side = 1 - side) {
    bool is_last = width * 2 >= length;
    int64_t numbers[] = {count, length, width, is_last ? positions->shape.size[1] : length};
    kernel_call call = {.name = "merge_runs", .items = count};
    pass_numbers(&call, numbers, 4);
    call_pass_buffer(&call, key_buffers[side]);
    call_pass_buffer(&call, orders[side]);
    call_pass_buffer(&call, key_buffers[1 - side]);
    call_pass_buffer(&call, is_last ? positions->storage : orders[1 - side]);
    TENSA_TRY(opencl_launch(as_opencl(device), &order_source, &call));
    if (is_last) return TENSA_OK;
  }
}

tensa_status opencl_search(const tensa_tensor *sorted, const tensa_tensor *values, bool right,
                           int64_t origin, const tensa_tensor *positions) {
  int64_t numbers[] = {tensa_element_count(&values->shape), sorted->shape.size[0], right, origin};
  kernel_call call = {.name = "search", .items = numbers[0]};
  pass_numbers(&call, numbers, 4);
  call_pass_buffer(&call, sorted->storage);
  call_pass_buffer(&call, values->storage);
  call_pass_buffer(&call, positions->storage);
  return opencl_launch(as_opencl(tensa_device_of(values)), &order_source, &call);
}

tensa_status opencl_find_true(const tensa_tensor *mask, const tensa_tensor *positions) {
  tensa_device *device = tensa_device_of(mask);
  int64_t length = mask->shape.size[0];
  int64_t numbers[] = {length, larger(divide_up(length, MASK_CHUNKS), SHORTEST_MASK_CHUNK)};
  int64_t chunks = divide_up(length, numbers[1]);
  TENSA_SCOPED tensa_tensor counts = {0};
  TENSA_TRY(tensa_empty(&(tensa_shape){3, {1, chunks, 1}}, TENSA_UINT64, device, &counts));
  kernel_call call = {.name = "count_true", .items = chunks};
  pass_numbers(&call, numbers, 2);
  call_pass_buffer(&call, mask->storage);
  call_pass_buffer(&call, counts.storage);
  TENSA_TRY(opencl_launch(as_opencl(device), &order_source, &call));
  TENSA_TRY(opencl_scan(&counts));
  call.name = "list_true";
  call_pass_buffer(&call, positions->storage);
  return opencl_launch(as_opencl(device), &order_source, &call);
}
