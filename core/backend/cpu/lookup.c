#include "backend/cpu/lookup.h"

#include <string.h>

#include "backend/cpu/block.h"

enum {
  // A lookup takes about as long as two divisions, on the scale of program_cost.
  LOOKUP_COST = 16,
  // Many times the largest table, so that building it does not show.
  FEWEST_ELEMENTS = 16 * MAX_CHANNELS * BYTE_VALUES,
};

static bool find_channel_axis(lookup_table *table, const strided_loop *loop) {
  table->channel_axis = NO_AXIS;
  for (int axis = 0; axis < loop->shape.ndim; axis++) {
    bool varies = false;
    for (int i = 1; i < loop->count; i++)
      varies |= i != table->operand && loop->operands[i].strides[axis] != 0;
    if (!varies) continue;
    if (table->channel_axis != NO_AXIS || loop->shape.size[axis] > MAX_CHANNELS) return false;
    table->channel_axis = axis;
  }
  return true;
}

// Runs the program over {channels, 256}.
static void fill_table(lookup_table *table, const plan *map) {
  uint8_t bytes[BYTE_VALUES];
  for (int byte = 0; byte < BYTE_VALUES; byte++) bytes[byte] = (uint8_t)byte;
  tensa_storage input = {.memory = bytes}, output = {.memory = table->results};
  plan small = *map;
  loop_operand *operands = small.loop.operands;
  int axis = table->channel_axis;
  small.loop.shape =
      (tensa_shape){2, {axis == NO_AXIS ? 1 : map->loop.shape.size[axis], BYTE_VALUES}};
  for (int i = 1; i < small.loop.count; i++) {
    operands[i].strides[0] = axis == NO_AXIS ? 0 : operands[i].strides[axis];
    operands[i].strides[1] = 0;
  }
  operands[0] = (loop_operand){&output, operands[0].dtype, 0, {BYTE_VALUES, 1}};
  operands[table->operand] = (loop_operand){&input, operands[table->operand].dtype, 0, {0, 1}};
  cpu_map(tensa_cpu(), &small);
}

bool lookup_build(lookup_table *table, const plan *map) {
  const strided_loop *loop = &map->loop;
  if (tensa_element_count(&loop->shape) < FEWEST_ELEMENTS || program_cost(&map->code) < LOOKUP_COST)
    return false;
  table->operand = loop_largest_input(loop);
  if (table->operand == 0 || tensa_dtypes[loop->operands[table->operand].dtype].size != 1)
    return false;
  if (!find_channel_axis(table, loop)) return false;
  fill_table(table, map);
  return true;
}

SPECIALISED void look_up_run(char *out, int64_t out_step, const uint8_t *in, int64_t in_step,
                             const char *results, int64_t count, int64_t size) {
  int64_t i = 0;
  // Stores limit the plain loop, so four results share one.
  if (size == sizeof(uint32_t) && out_step == 1) {
    const uint32_t *words = (const uint32_t *)results;
#pragma GCC unroll 2
    for (; i + 4 <= count; i += 4) {
      const uint8_t *at = in + i * in_step;
      uint32_t four __attribute__((vector_size(16))) = {
          words[at[0]], words[at[in_step]], words[at[2 * in_step]], words[at[3 * in_step]]};
      memcpy(out + i * size, &four, sizeof four);
    }
  }
#pragma GCC unroll 8
  for (; i < count; i++)
    memcpy(out + i * out_step * size, results + in[i * in_step] * size, (size_t)size);
}

// Constant steps take a lookup from five instructions to three, so those of images have cases.
SPECIALISED void look_up_sized(char *out, int64_t out_step, const uint8_t *in, int64_t in_step,
                               const char *results, int64_t count, int64_t size) {
  if (out_step == 1 && in_step == 1)
    look_up_run(out, 1, in, 1, results, count, size);
  else if (out_step == 1 && in_step == 3)
    look_up_run(out, 1, in, 3, results, count, size);
  else if (out_step == 3 && in_step == 3)
    look_up_run(out, 3, in, 3, results, count, size);
  else
    look_up_run(out, out_step, in, in_step, results, count, size);
}

// Inlined, `results` would be worked out again for every element.
__attribute__((noinline)) static void look_up(char *out, int64_t out_step, const uint8_t *in,
                                              int64_t in_step, const char *results, int64_t count,
                                              int64_t size) {
  switch (size) {
    case 1: look_up_sized(out, out_step, in, in_step, results, count, 1); break;
    case 2: look_up_sized(out, out_step, in, in_step, results, count, 2); break;
    case 4: look_up_sized(out, out_step, in, in_step, results, count, 4); break;
    case 8: look_up_sized(out, out_step, in, in_step, results, count, 8); break;
    default: look_up_sized(out, out_step, in, in_step, results, count, 16);
  }
}

// Each run stays within one channel.
void lookup_block(const lookup_table *table, const tiling *tiles, const block_cursor *at, char *out,
                  int64_t out_row_stride) {
  int operand = table->operand, axis = table->channel_axis;
  const uint8_t *in =
      (const uint8_t *)operand_address(&tiles->loop->operands[operand], at->offset[operand]);
  int64_t down = row_stride(tiles, operand), across = column_stride(tiles, operand);
  int64_t size = tensa_dtypes[tiles->loop->operands[0].dtype].size,
          channel_bytes = BYTE_VALUES * size;
  const char *results =
      table->results +
      (axis == NO_AXIS ? 0 : at->index[axis] * tiles->extent[axis] * channel_bytes);
  int64_t next_row = axis != NO_AXIS && axis == tiles->row_axis ? channel_bytes : 0;
  int64_t next_column = axis == tiles->column_axis ? channel_bytes : 0;
  if (next_column || (!next_row && at->columns <= MAX_CHANNELS)) {
    for (int64_t column = 0; column < at->columns; column++)
      look_up(out + column * size, out_row_stride / size, in + column * across, down,
              results + column * next_column, at->rows, size);
    return;
  }
  // A broadcast row is looked up once.
  int64_t row = 0;
  for (; row < (down == 0 && !next_row ? 1 : at->rows); row++)
    look_up(out + row * out_row_stride, 1, in + row * down, across, results + row * next_row,
            at->columns, size);
  for (; row < at->rows; row++)
    memcpy(out + row * out_row_stride, out, (size_t)(at->columns * size));
}
