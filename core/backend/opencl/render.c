// A program's text is: the dialect, the formulas for its dtypes, an `evaluate` function with one
// line per step, and its family's kernels.
#include "backend/opencl/render.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend/opencl/formulas.h"
#include "backend/opencl/sources.h"

static bool is_given(const program_step *step) {
  return step->kind == STEP_LOAD || step->kind == STEP_POSITION || step->kind == STEP_CONSTANT;
}

static void write_evaluate(FILE *text, const opencl_device *device, const program *code) {
  fputs("static inline element evaluate(int unused", text);
  for (int at = 0; at < code->count; at++)
    if (is_given(&code->steps[at])) fprintf(text, ", %s v%d", type_name(step_dtype(code, at)), at);
  fputs(") {\n", text);
  for (int at = 0; at < code->count; at++) {
    const program_step *step = &code->steps[at];
    if (is_given(step)) continue;
    fprintf(text, "  %s v%d = ", type_name(step->dtype), at);
    write_function(text, device, code, step);
    for (int i = 0; i < step->arity; i++)
      fprintf(text, "%sv%d", i ? ", " : "(", step->arguments[i]);
    fputs(");\n", text);
  }
  fprintf(text, "  return v%d;\n}\n", code->count - 1);
}

// EVALUATE(READ) is the result at the offsets `at`, with each input read by READ(input, operand).
static void write_call(FILE *text, const kernel_source *source) {
  fputs("#define EVALUATE(READ) evaluate(0", text);
  for (int at = 0; at < source->code->count; at++) {
    const program_step *step = &source->code->steps[at];
    if (step->kind == STEP_LOAD) fprintf(text, ", READ(input%d, %d)", at, step->slot + 1);
    if (step->kind == STEP_POSITION) fprintf(text, ", at[%d]", step->slot + 1);
    if (step->kind != STEP_CONSTANT) continue;
    if (source->traits.has_argument_buffers)
      fprintf(text, ", *(global const %s *)(numbers + %zu)", type_name(step->dtype),
              step->slot * sizeof(element_bytes));
    else
      fprintf(text, ", number%d", at);
  }
  fputs(")\n", text);
}

// A kernel's last parameters are its inputs and then its constants, in the order of their steps.
static void write_parameters(FILE *text, const kernel_source *source) {
  const program *code = source->code;
  fputs("#define EACH_INPUT(DO)", text);
  for (int at = 0; at < code->count; at++)
    if (code->steps[at].kind == STEP_LOAD)
      fprintf(text, " DO(%s, input%d, %d)", type_name(step_dtype(code, at)), at,
              code->steps[at].slot + 1);
  fputs("\n#define PARAMETERS EACH_INPUT(INPUT_PARAMETER)", text);
  if (source->traits.has_argument_buffers) fputs(", global const uchar *numbers", text);
  for (int at = 0; at < code->count && !source->traits.has_argument_buffers; at++)
    if (code->steps[at].kind == STEP_CONSTANT)
      fprintf(text, ", %s number%d", type_name(step_dtype(code, at)), at);
  fputs("\n", text);
}

static void write_layout(FILE *text, const kernel_traits *traits) {
  const char *index = traits->has_wide_indices ? "long" : "int";
  if (traits->has_argument_buffers) fputs("#define HAS_ARGUMENT_BUFFERS\n", text);
  fprintf(text, "typedef %s index_t;\ntypedef u%s count_t;\n", index, index);
  fprintf(text, "#define OPERANDS %d\n#define MAX_RANK %d\n", traits->operand_count,
          TENSA_MAX_RANK);
  fputs(layout_cl, text);
}

static void write_blocks(FILE *text, const opencl_device *device, const kernel_traits *traits) {
  if (device->has_lanes) fputs("#define HAS_LANES\n", text);
  if (traits->streams) fputs("#define STREAMS\n", text);
  fprintf(text, "#define CELL %d\n#define TILE %d\n#define UNKNOWN_STRIDE %d\n", traits->cell,
          traits->tile, UNKNOWN_STRIDE);
  fprintf(text, "constant int known_strides[OPERANDS][%d] = {", KNOWN_AXES);
  for (int i = 0; i < traits->operand_count; i++) {
    const int8_t *strides = traits->known_strides[i];
    fprintf(text, "{%d, %d, %d},", strides[0], strides[1], strides[2]);
  }
  fprintf(text, "};\n%s", blocks_cl);
}

static void write_fold(FILE *text, tensa_op combine, tensa_dtype dtype) {
  const tensa_dtype_traits *traits = &tensa_dtypes[dtype];
  fprintf(text, "#define COMBINE %s\n", tensa_ops[combine].formula);
  if (combine == TENSA_OP_ADD && traits->kind >= TENSA_KIND_FLOAT)
    fprintf(text, "#define IS_FLOAT_SUM\n#define IS_FINITE %s\n",
            traits->kind == TENSA_KIND_COMPLEX ? "isfinite" : "F(is_finite)");
  write_template(text, traits->computed, fold_cl);
}

static void write_program(FILE *text, const opencl_device *device, const kernel_source *source) {
  const char *const families[] = {
      [MAP_KERNELS] = map_cl,         [PACK_KERNELS] = map_packs_cl,
      [ROW_KERNELS] = map_rows_cl,    [TILE_KERNELS] = map_tiles_cl,
      [REDUCE_KERNELS] = reduce_cl,   [STRIP_KERNELS] = reduce_strips_cl,
      [INDEXED_KERNELS] = indexed_cl, [SCAN_KERNELS] = scan_cl,
      [ORDER_KERNELS] = order_cl,     [RESIZE_KERNELS] = resize_cl};
  const program *code = source->code;
  tensa_dtype dtype = code ? step_dtype(code, code->count - 1) : source->traits.dtype;
  if (device->has_float64) fputs("#define HAS_FLOAT64\n", text);
  if (device->has_exact_division) fputs("#define HAS_EXACT_DIVISION\n", text);
  fputs(dialect_cl, text);
  fputs(grid_cl, text);
  fprintf(text, "typedef %s element;\n", type_name(dtype));
  if (source->traits.operand_count > 0) write_layout(text, &source->traits);
  if (source->traits.cell > 0) write_blocks(text, device, &source->traits);
  write_formulas(text, device, source);
  if (code) {
    write_evaluate(text, device, code);
    write_call(text, source);
    write_parameters(text, source);
  }
  if (is_reduction(source->traits.family)) write_fold(text, source->traits.combine, dtype);
  if (source->traits.family == SCAN_KERNELS) write_template(text, dtype, running_sum_inc);
  if (source->traits.family == RESIZE_KERNELS) fputs(resize_inc, text);
  write_template(text, dtype, families[source->traits.family]);
}

tensa_status render_program(const opencl_device *device, const kernel_source *source, char **out) {
  TENSA_TRY(check_formulas(device, source));
  size_t length = 0;
  FILE *text = open_memstream(out, &length);
  if (!text) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
  write_program(text, device, source);
  bool failed = ferror(text);
  if (fclose(text) == 0 && !failed && *out) return TENSA_OK;
  free(*out);
  return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
}
