#include "backend/cpu/block.h"

#include <string.h>

#include "base/integers.h"

// In elements. It keeps every buffer aligned for any dtype, and most for whole vectors.
enum { BUFFER_STEP = 8 };

elementwise_kernel *kernel_with_one(const program *code, const program_step *step) {
  if (step->kind != STEP_APPLY || step->arity != 2 ||
      code->steps[step->arguments[1]].kind != STEP_CONSTANT)
    return NULL;
  return cpu_kernels.apply_one[step->slot][operand_dtype(code, step)];
}

elementwise_kernel *kernel_of(const program *code, const program_step *step) {
  elementwise_kernel *with_one = kernel_with_one(code, step);
  if (with_one) return with_one;
  tensa_dtype bits = bits_dtype(step->dtype);
  if (step->kind == STEP_BITCAST) return cpu_kernels.convert[bits][bits];
  if (step->kind == STEP_APPLY) return cpu_kernels.apply[step->slot][operand_dtype(code, step)];
  if (step->kind == STEP_CONVERT)
    return cpu_kernels.convert[step->dtype][operand_dtype(code, step)];
  return NULL;
}

// Inputs and constants keep a buffer each, because it can stay valid from block to block. Other
// steps take one that an earlier step is done with.
void block_compile(block_program *blocks, const plan *source) {
  const program *code = &source->code;
  int last_use[MAX_STEPS], widest = 1, spare_count = 0;
  int32_t spare[MAX_STEPS], used = 0;
  for (int at = 0; at < code->count; at++) {
    widest = (int)larger(widest, step_size(code, at));
    for (int i = 0; i < code->steps[at].arity; i++) last_use[code->steps[at].arguments[i]] = at;
  }
  for (int at = 0; at < code->count; at++) {
    const program_step *step = &code->steps[at];
    blocks->kernel[at] = kernel_of(code, step);
    if (step->arity > 0 && spare_count > 0) {
      blocks->buffer[at] = spare[--spare_count];
    } else {
      blocks->buffer[at] = used;
      used += step->arity > 0 ? widest : step_size(code, at);
    }
    for (int i = 0; i < step->arity; i++) {
      int argument = step->arguments[i];
      if (code->steps[argument].arity == 0 || last_use[argument] != at) continue;
      spare[spare_count++] = blocks->buffer[argument];
      last_use[argument] = -1;
    }
  }
  blocks->source = source;
  blocks->widest = widest;
  blocks->element_bytes = used;
}

int64_t block_capacity(const block_program *blocks, int64_t buffer_bytes, int64_t total_bytes) {
  int64_t capacity = buffer_bytes / blocks->widest;
  while (capacity > CACHE_LINE && capacity * blocks->element_bytes > total_bytes) capacity /= 2;
  while (capacity * blocks->element_bytes > ARENA_BYTES) capacity /= 2;
  return capacity;
}

static int step_cost(const program_step *step) {
  switch (step->kind == STEP_APPLY ? step->slot : TENSA_OP_COUNT) {
    TENSA_LIBRARY_OPS(OP_CASE)
    case TENSA_OP_RANDOM:
    case TENSA_OP_WIDE_FLOOR_DIVIDE:
    case TENSA_OP_WIDE_MODULO: return 32;
    case TENSA_OP_FLOOR_DIVIDE:
    case TENSA_OP_MODULO: return 14;
    case TENSA_OP_DIVIDE:
    case TENSA_OP_SQRT: return 6;
    default: return step->kind == STEP_CONSTANT ? 0 : tensa_dtypes[step->dtype].size > 1 ? 2 : 1;
  }
}

int64_t program_cost(const program *code) {
  int64_t cost = 0;
  for (int at = 0; at < code->count; at++) cost += step_cost(&code->steps[at]);
  return cost;
}

int64_t block_cost(const block_program *blocks) {
  return (blocks->widest + program_cost(&blocks->source->code)) * blocks->tiles.rows *
         blocks->tiles.columns;
}

void block_choose_readers(block_program *blocks) {
  for (int operand = 1; operand < blocks->source->loop.count; operand++)
    reader_start(&blocks->readers[operand - 1], &blocks->tiles, operand);
}

static char *buffer_of(block_runner *runner, int step) {
  return runner->arena + runner->blocks->buffer[step] * runner->capacity;
}

void runner_start(block_runner *runner, const block_program *blocks, int64_t elements) {
  const plan *source = blocks->source;
  runner->blocks = blocks;
  runner->capacity = round_up_to(elements, BUFFER_STEP);
  for (int input = 0; input < source->loop.count - 1; input++) runner->packed[input].rows = 0;
  for (int at = 0; at < source->code.count; at++) {
    const program_step *step = &source->code.steps[at];
    runner->values[at] = buffer_of(runner, at);
    if (step->kind != STEP_CONSTANT) continue;
    gather(runner->values[at], (const char *)&source->constants[step->slot],
           even_grid(step_size(&source->code, at), 0, 0), 1, elements);
  }
}

// An input that does not move from block to block, such as a mean per channel, is packed once.
static bool is_still_packed(block_runner *runner, int input, const block_cursor *at) {
  if (runner->packed[input].rows >= at->rows && runner->packed[input].columns == at->columns &&
      runner->packed[input].offset == at->offset[input + 1])
    return true;
  runner->packed[input].offset = at->offset[input + 1];
  runner->packed[input].rows = at->rows;
  runner->packed[input].columns = at->columns;
  return false;
}

static char *load(block_runner *runner, int step, const block_cursor *at, char *destination) {
  int input = runner->blocks->source->code.steps[step].slot;
  const block_reader *reader = &runner->blocks->readers[input];
  char *in = reader->memory + at->offset[input + 1] * reader->layout.size;
  if (is_packed(&reader->layout, at->rows, at->columns)) return in;
  char *out = destination ? destination : buffer_of(runner, step);
  if (destination || !is_still_packed(runner, input, at))
    reader_pack(reader, out, in, at->rows, at->columns);
  return out;
}

static void write_positions(int64_t *out, const tiling *tiles, int operand,
                            const block_cursor *at) {
  int64_t columns = at->columns, step = column_stride(tiles, operand);
  for (int64_t row = 0; row < at->rows; row++) {
    int64_t position =
        at->offset[operand] + row_offset(&tiles->grids[operand], row) / (int64_t)sizeof *out;
    for (int64_t column = 0; column < columns; column++, position += step) *out++ = position;
  }
}

char *runner_run(block_runner *runner, const block_cursor *at, char *destination) {
  const block_program *blocks = runner->blocks;
  const program *code = &blocks->source->code;
  char **values = runner->values;
  const int last = code->count - 1;
  for (int index = 0; index <= last; index++) {
    const program_step *step = &code->steps[index];
    if (step->kind == STEP_CONSTANT) continue;
    if (step->kind == STEP_LOAD) {
      values[index] = load(runner, index, at, index == last ? destination : NULL);
      continue;
    }
    // An input stays where it is until the block is done, so its bits need no copy.
    if (step->kind == STEP_BITCAST && index < last && code->steps[step->arguments[0]].arity == 0) {
      values[index] = values[step->arguments[0]];
      continue;
    }
    if (index == last) values[last] = destination ? destination : buffer_of(runner, last);
    if (step->kind == STEP_POSITION) {
      write_positions((int64_t *)values[index], &blocks->tiles, step->slot + 1, at);
      continue;
    }
    // Unused arguments are step 0, which is harmless.
    const void *in[] = {values[step->arguments[0]], values[step->arguments[1]],
                        values[step->arguments[2]]};
    blocks->kernel[index](values[index], in, at->rows * at->columns);
  }
  return values[last];
}
