#include "backend/cpu/block.h"

#include <string.h>

#include "base/integers.h"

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
    case TENSA_OP_FLOOR_DIVIDE:
    case TENSA_OP_MODULO: return 32;
    case TENSA_OP_DIVIDE:
    case TENSA_OP_SQRT: return 6;
    default: return step->kind == STEP_CONSTANT ? 0 : 2;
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

void runner_start(block_runner *runner, const block_program *blocks) {
  const plan *source = blocks->source;
  int64_t elements = blocks->tiles.rows * blocks->tiles.columns;
  runner->blocks = blocks;
  runner->capacity = round_up_to(elements, 8); // keeps every buffer aligned for any dtype
  for (int input = 0; input < source->loop.count - 1; input++) runner->packed[input].rows = 0;
  for (int at = 0; at < source->code.count; at++) {
    const program_step *step = &source->code.steps[at];
    if (step->kind != STEP_CONSTANT) continue;
    grid repeated = {step_size(&source->code, at), 0, 0};
    cpu_kernels.gather(buffer_of(runner, at), (const char *)&source->constants[step->slot],
                       &repeated, 1, elements);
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

static const void *load(block_runner *runner, int input, const block_cursor *at, char *out,
                        bool is_own_buffer) {
  const block_reader *reader = &runner->blocks->readers[input];
  const char *in =
      operand_address(&runner->blocks->source->loop.operands[input + 1], at->offset[input + 1]);
  if (is_packed(&reader->layout, at->rows, at->columns)) return in;
  if (!is_own_buffer || !is_still_packed(runner, input, at))
    reader_pack(reader, out, in, at->rows, at->columns);
  return out;
}

static void write_positions(int64_t *out, const tiling *tiles, int operand,
                            const block_cursor *at) {
  int64_t columns = at->columns, step = column_stride(tiles, operand);
  for (int64_t row = 0; row < at->rows; row++) {
    int64_t position = at->offset[operand] + row * row_stride(tiles, operand);
    for (int64_t column = 0; column < columns; column++, position += step) *out++ = position;
  }
}

static elementwise_kernel *kernel_of(const program *code, const program_step *step) {
  tensa_dtype operand = operand_dtype(code, step);
  return step->kind == STEP_APPLY ? cpu_kernels.apply[step->slot][operand]
                                  : cpu_kernels.convert[step->dtype][operand];
}

const void *runner_run(block_runner *runner, const block_cursor *at, void *destination) {
  const program *code = &runner->blocks->source->code;
  int64_t count = at->rows * at->columns;
  const void *value = NULL;
  for (int index = 0; index < code->count; index++) {
    const program_step *step = &code->steps[index];
    bool is_own_buffer = !destination || index + 1 < code->count || step->kind == STEP_CONSTANT;
    void *out = is_own_buffer ? buffer_of(runner, index) : destination;
    const void *in[3] = {NULL};
    for (int i = 0; i < step->arity; i++) in[i] = runner->values[step->arguments[i]];
    value = out;
    switch ((step_kind)step->kind) {
      case STEP_CONSTANT: break;
      case STEP_LOAD: value = load(runner, step->slot, at, out, is_own_buffer); break;
      case STEP_POSITION: write_positions(out, &runner->blocks->tiles, step->slot + 1, at); break;
      case STEP_BITCAST:
        memmove(out, runner->values[step->arguments[0]], (size_t)(count * step_size(code, index)));
        break;
      case STEP_CONVERT:
      case STEP_APPLY: kernel_of(code, step)(out, in, count); break;
    }
    runner->values[index] = value;
  }
  return value;
}
