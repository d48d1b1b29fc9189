// Choosing the kernel and the work sizes for an elementwise plan. kernels/blocks.cl has the terms.
#include "backend/opencl/classes.h"
#include "backend/opencl/launch.h"
#include "base/integers.h"

enum {
  // With lanes, an item takes a few cells, to spread the cost of finding its place.
  CELLS_PER_LANE = 4,
  LANES_PER_ROW = 64,
  // Without, a group takes enough to hide the cost of starting it, and no more than a cache holds.
  SERIAL_BLOCK = 1 << 14,
  SHORTEST_TILE = 16,
  SMALLEST_PLANE = 32,
};

typedef struct {
  strided_loop loop;
  kernel_source source;
  kernel_call call;
  cl_int block[2]; // columns and rows
} map_launch;

static int64_t power_of_two_from(int64_t least) {
  int64_t power = 1;
  while (power < least) power *= 2;
  return power;
}

static void set_blocks(map_launch *launch, int column_depth, int64_t width, int64_t height) {
  const strided_loop *loop = &launch->loop;
  launch->block[0] = (cl_int)width;
  launch->block[1] = (cl_int)height;
  launch->call.groups[0] = divide_up(inner_size(loop, column_depth), width);
  launch->call.groups[1] = divide_up(inner_size(loop, column_depth + 1), height);
  launch->call.groups[2] = 1;
  for (int depth = column_depth + 2; depth < loop->shape.ndim; depth++)
    launch->call.groups[2] *= inner_size(loop, depth);
}

static bool choose_packs(const opencl_device *device, map_launch *launch) {
  const strided_loop *loop = &launch->loop;
  int pack = device->has_lanes ? 4 : 16;
  int64_t bytes = 0;
  if (!loop_is_flat(loop)) return false;
  for (int i = 0; i < loop->count; i++) {
    const loop_operand *operand = &loop->operands[i];
    if (!operand->storage) continue;
    const tensa_dtype_traits *dtype = &tensa_dtypes[operand->dtype];
    if (operand->offset % pack != 0 || dtype->kind == TENSA_KIND_COMPLEX) return false;
    bytes += loop->shape.size[0] * dtype->size;
  }
  launch->source.traits = (kernel_traits){
      .family = PACK_KERNELS,
      .cell = (uint8_t)pack,
      .streams = !device->has_lanes && device->cache_bytes > 0 && bytes > device->cache_bytes};
  launch->block[0] = device->has_lanes ? GROUP_SIZE * CELLS_PER_LANE : SERIAL_BLOCK / pack;
  launch->call.name = "map_packs";
  launch->call.groups[0] = divide_up(loop->shape.size[0], (int64_t)launch->block[0] * pack);
  launch->call.group_size[0] = device->has_lanes ? GROUP_SIZE : 1;
  return true;
}

// The axis that an input runs along, if that is not the one `depth` before the last. Otherwise -1.
static int crossing_axis(const strided_loop *loop, int depth) {
  strided_loop outer = *loop;
  outer.shape.ndim -= depth;
  return loop_transposed_axis(&outer);
}

// Moves `axis` inward, to `depth` before the last.
static void move_axis(strided_loop *loop, int axis, int depth) {
  int ndim = loop->shape.ndim;
  loop->shape.ndim -= depth;
  loop_move_axes_last(loop, 1U << axis);
  loop->shape.ndim = ndim;
}

// A short axis that the output or an input runs along becomes the cell. Returns its size.
static int choose_cell(strided_loop *loop) {
  if (loop->shape.ndim == 1) return 1;
  int crossing = crossing_axis(loop, 0);
  if (inner_size(loop, 0) > LONGEST_CELL && crossing >= 0 &&
      loop->shape.size[crossing] <= LONGEST_CELL)
    move_axis(loop, crossing, 0);
  return inner_size(loop, 0) <= LONGEST_CELL ? (int)inner_size(loop, 0) : 1;
}

// The side of the largest square tile that takes at most half of local memory, so that two
// work-groups can be at work on one compute unit.
static int tile_side(const opencl_device *device, int64_t cell_bytes) {
  int side = device->has_lanes ? 32 : 128;
  while (side > 1 && cell_bytes * side * (side + 1) > device->local_bytes / 2) side /= 2;
  return side;
}

// Chooses map_tiles for a loop whose output runs along the rows and an input down the columns.
// Declines if the plane, or the tile that local memory can hold, is too narrow to repay the copy.
static bool choose_tiles(const opencl_device *device, map_launch *launch, int column_depth) {
  const strided_loop *loop = &launch->loop;
  kernel_traits *traits = &launch->source.traits;
  int side = tile_side(device, (int64_t)traits->cell * tensa_dtypes[loop->operands[0].dtype].size);
  int64_t shorter = smaller(inner_size(loop, column_depth), inner_size(loop, column_depth + 1));
  if (smaller(shorter, side) < SHORTEST_TILE) return false;
  traits->family = TILE_KERNELS;
  traits->tile = (uint8_t)side;
  note_known_strides(loop, column_depth + 2, traits);
  launch->call.name = "map_tiles";
  launch->call.group_size[0] = device->has_lanes ? side : 1;
  launch->call.group_size[1] = device->has_lanes ? GROUP_SIZE / side : 1;
  set_blocks(launch, column_depth, side, side);
  return true;
}

// Chooses map_rows. `is_crossed` says that an input runs down the columns, so each cache line of it
// spans several rows. A CPU's block then takes that many rows, to use the line before it is
// evicted.
static void choose_rows(const opencl_device *device, map_launch *launch, int column_depth,
                        bool is_crossed) {
  int64_t columns = inner_size(&launch->loop, column_depth);
  int64_t rows = inner_size(&launch->loop, column_depth + 1);
  int64_t lanes = 1, lines = 1, cells = SERIAL_BLOCK;
  if (device->has_lanes) {
    int64_t least_lanes = power_of_two_from(smaller(columns, LANES_PER_ROW));
    lines = power_of_two_from(smaller(rows, GROUP_SIZE / least_lanes));
    lanes = power_of_two_from(smaller(columns, GROUP_SIZE / lines));
    cells = lanes * lines * CELLS_PER_LANE;
  }
  int64_t least_height = is_crossed && !device->has_lanes ? smaller(rows, SHORTEST_TILE) : lines;
  int64_t width = smaller(columns, cells / least_height);
  launch->source.traits.family = ROW_KERNELS;
  note_known_strides(&launch->loop, column_depth + 1, &launch->source.traits);
  launch->call.name = "map_rows";
  launch->call.group_size[0] = lanes;
  launch->call.group_size[1] = lines;
  set_blocks(launch, column_depth, width, cells / width / lines * lines);
}

static void choose_class(const opencl_device *device, map_launch *launch) {
  strided_loop *loop = &launch->loop;
  if (choose_packs(device, launch)) return;
  int cell = choose_cell(loop), column_depth = cell > 1;
  int crossing = crossing_axis(loop, column_depth);
  if (crossing >= 0) move_axis(loop, crossing, column_depth + 1);
  if (cell * inner_size(loop, column_depth) * inner_size(loop, column_depth + 1) < SMALLEST_PLANE)
    return;
  launch->source.traits.cell = (uint8_t)cell;
  if (crossing < 0 || !choose_tiles(device, launch, column_depth))
    choose_rows(device, launch, column_depth, crossing >= 0);
}

tensa_status opencl_map(tensa_device *device, const plan *map) {
  map_launch launch = {
      map->loop, {{.family = MAP_KERNELS}, &map->code}, {.name = "map_strided"}, {0}};
  kernel_call *call = &launch.call;
  if (deserves_layout_class(&map->loop)) choose_class(as_opencl(device), &launch);
  // 64 bits cost a CPU nothing, and spare its vectoriser from proving that an index cannot wrap.
  launch.source.traits.has_wide_indices =
      launch.source.traits.cell > 0 && !as_opencl(device)->has_lanes;
  layout_argument layout;
  call_pass_layout(call, &launch.source, &launch.loop, &layout);
  kernel_family family = launch.source.traits.family;
  if (family == MAP_KERNELS) {
    call->items = tensa_element_count(&map->loop.shape);
    call_pass(call, &call->items, sizeof call->items);
  }
  if (family == PACK_KERNELS || family == ROW_KERNELS)
    call_pass(call, &launch.block[0], sizeof(cl_int));
  if (family == ROW_KERNELS) call_pass(call, &launch.block[1], sizeof(cl_int));
  call_pass_buffer(call, map->loop.operands[0].storage);
  call_pass_inputs(call, map);
  return opencl_launch(as_opencl(device), &launch.source, call);
}
