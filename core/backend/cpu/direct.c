// Elementwise plans of a single kernel, which need no buffers and so no blocks.
#include "backend/cpu/block.h"
#include "base/integers.h"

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

enum { PIECE = 4096 }; // the elements in a unit of work

typedef struct {
  elementwise_kernel *kernel;
  int64_t count;
  int arity;
  char *start[4];  // of the result, and then of the operands
  int64_t size[4]; // of an element; 0 for a single one
} flat_job;

static void apply_to_pieces(void *context, int64_t first, int64_t end) {
  const flat_job *job = context;
  for (int64_t at = first * PIECE; at < end * PIECE; at += PIECE) {
    const void *in[3];
    for (int i = 0; i < job->arity; i++) in[i] = job->start[i + 1] + at * job->size[i + 1];
    job->kernel(job->start[0] + at * job->size[0], in, smaller(PIECE, job->count - at));
  }
}

static void set_operand(flat_job *job, int index, const loop_operand *operand) {
  job->start[index] = operand_address(operand, operand->offset);
  job->size[index] = tensa_dtypes[operand->dtype].size;
}

// For one step on contiguous operands.
static bool apply_at_once(const plan *map) {
  const program *code = &map->code;
  const strided_loop *loop = &map->loop;
  const program_step *last = &code->steps[code->count - 1];
  if (last->arity == 0 || !loop_is_flat(loop)) return false;
  flat_job job = {
      .kernel = kernel_of(code, last), .count = loop->shape.size[0], .arity = last->arity};
  set_operand(&job, 0, &loop->operands[0]);
  if (is_worth_streaming(job.count * job.size[0])) return false;
  for (int i = 0; i < last->arity; i++) {
    const program_step *argument = &code->steps[last->arguments[i]];
    if (argument->kind == STEP_LOAD)
      set_operand(&job, i + 1, &loop->operands[argument->slot + 1]);
    else if (i == 1 && kernel_with_one(code, last))
      job.start[i + 1] = (char *)&map->constants[argument->slot];
    else
      return false;
  }
  int64_t cost = larger(job.size[0], job.size[1]) + program_cost(code);
  parallel_ranges(divide_up(job.count, PIECE), PIECE * cost, apply_to_pieces, &job);
  return true;
}

bool run_without_blocks(const plan *map) { return move_at_once(map) || apply_at_once(map); }
