// Small elementwise plans that are a single call of a kernel, and so need no blocks.
#include "backend/cpu/block.h"

// Beyond this, setting up blocks no longer shows, and threads may help.
enum { DIRECT_ELEMENTS = 8 << 10 };

static grid whole_grid(const strided_loop *loop, const loop_operand *operand) {
  int64_t size = tensa_dtypes[operand->dtype].size;
  return even_grid(size, operand->strides[0] * size, operand->strides[loop->shape.ndim - 1] * size);
}

// For a copy or a fill with at most two axes.
static bool move_at_once(const plan *map) {
  const strided_loop *loop = &map->loop;
  const loop_operand *output = &loop->operands[0], *input = &loop->operands[1];
  const program_step *step = &map->code.steps[0];
  int last = loop->shape.ndim - 1;
  if (map->code.count > 1 || step->kind == STEP_POSITION || last > 1) return false;
  int64_t rows = last > 0 ? loop->shape.size[0] : 1, columns = loop->shape.size[last];
  bool is_fill = step->kind == STEP_CONSTANT;
  bool needs_no_shuffle = is_fill || loop_is_flat(loop);
  if (rows * columns >= (needs_no_shuffle ? DIRECT_ELEMENTS : SHUFFLE_MINIMUM)) return false;
  grid to = whole_grid(loop, output);
  grid from = is_fill ? even_grid(to.size, 0, 0) : whole_grid(loop, input);
  cpu_kernels.move(operand_address(output, output->offset), &to,
                   is_fill ? (const char *)map->constants : operand_address(input, input->offset),
                   &from, rows, columns);
  return true;
}

// For one step on contiguous operands.
static bool apply_at_once(const plan *map) {
  const program *code = &map->code;
  const strided_loop *loop = &map->loop;
  const program_step *last = &code->steps[code->count - 1];
  if (last->arity == 0 || !loop_is_flat(loop) || loop->shape.size[0] > DIRECT_ELEMENTS)
    return false;
  const void *in[3];
  for (int i = 0; i < last->arity; i++) {
    const program_step *argument = &code->steps[last->arguments[i]];
    if (argument->kind == STEP_LOAD) {
      const loop_operand *input = &loop->operands[argument->slot + 1];
      in[i] = operand_address(input, input->offset);
    } else if (i == 1 && kernel_with_one(code, last)) {
      in[i] = &map->constants[argument->slot];
    } else {
      return false;
    }
  }
  kernel_of(code, last)(operand_address(&loop->operands[0], loop->operands[0].offset), in,
                        loop->shape.size[0]);
  return true;
}

bool run_without_blocks(const plan *map) { return move_at_once(map) || apply_at_once(map); }
