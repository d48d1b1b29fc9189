// A program's text is: the dialect, the formulas for its dtypes, an `evaluate` function with one
// line per step, and its family's kernels.
#include "backend/opencl/render.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend/opencl/sources.h"
#include "base/integers.h"

static bool is_library_op(int op) {
  switch (op) {
    TENSA_LIBRARY_OPS(OP_CASE) return true;
    default: return false;
  }
}

static bool is_reduction(kernel_family family) {
  return family == REDUCE_KERNELS || family == STRIP_KERNELS;
}

static const char *type_name(tensa_dtype dtype) {
  static const char *const unsigned_types[] = {
      [1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
  static const char *const signed_types[] = {
      [1] = "char", [2] = "short", [4] = "int", [8] = "long"};
  const tensa_dtype_traits *traits = &tensa_dtypes[dtype];
  switch (dtype) {
    case TENSA_FLOAT32: return "float";
    case TENSA_FLOAT64: return "double";
    case TENSA_COMPLEX64: return "float2";
    case TENSA_COMPLEX128: return "double2";
    default: return traits->lowest < 0 ? signed_types[traits->size] : unsigned_types[traits->size];
  }
}

// One bit for each dtype whose formulas the program may call.
static uint32_t dtypes_used(const kernel_source *source) {
  if (!source->code) return 1U << tensa_dtypes[source->traits.dtype].computed;
  uint32_t used = 0;
  for (int at = 0; at < source->code->count; at++) {
    const tensa_dtype_traits *traits = &tensa_dtypes[step_dtype(source->code, at)];
    used |= 1U << traits->computed | 1U << tensa_dtypes[traits->part].computed;
  }
  return used;
}

static tensa_status lacks(const opencl_device *device, const char *feature) {
  return TENSA_FAIL(TENSA_DEVICE_ERROR,
                    "%s (%s) has no %s, which this operation needs; use another dtype or device",
                    device->base.id, device->base.name, feature);
}

// Whether a device that flushes float32 subnormals to zero could get this step wrong.
static bool needs_subnormals(const program *code, const program_step *step) {
  if (step->arity == 0 || step->kind == STEP_BITCAST) return false;
  tensa_dtype from = tensa_dtypes[operand_dtype(code, step)].part,
              to = tensa_dtypes[step->dtype].part;
  if (step->kind == STEP_CONVERT)
    return (from == TENSA_FLOAT32 && to == TENSA_FLOAT64) ||
           (from == TENSA_FLOAT64 && to == TENSA_FLOAT32);
  tensa_form form = tensa_ops[step->slot].form;
  if (form == TENSA_FORM_SHORTENING) return from == TENSA_FLOAT64;
  return from == TENSA_FLOAT32 && form != TENSA_FORM_SELECTION && form != TENSA_FORM_PART &&
         form != TENSA_FORM_PAIR;
}

static bool divides_float32(const program_step *step) {
  return step->kind == STEP_APPLY && step->dtype == TENSA_FLOAT32 &&
         (step->slot == TENSA_OP_DIVIDE || step->slot == TENSA_OP_SQRT ||
          step->slot == TENSA_OP_FLOOR_DIVIDE);
}

static tensa_status check_features(const opencl_device *device, const kernel_source *source) {
  uint32_t used = dtypes_used(source);
  if (!device->has_float64 && (has_bit(used, TENSA_FLOAT64) || has_bit(used, TENSA_COMPLEX128)))
    return lacks(device, "float64 (cl_khr_fp64)");
  const program *code = source->code;
  tensa_dtype summed = code ? step_dtype(code, code->count - 1) : source->traits.dtype;
  kernel_family family = source->traits.family;
  bool flushes = (is_reduction(family) || family == SCAN_KERNELS || family == RESIZE_KERNELS) &&
                 tensa_dtypes[summed].part == TENSA_FLOAT32;
  for (int at = 0; code && at < code->count; at++) {
    flushes |= needs_subnormals(code, &code->steps[at]);
    if (divides_float32(&code->steps[at]) && !device->has_exact_division && !device->has_float64)
      return lacks(device, "correctly rounded float32 division");
  }
  return flushes && !device->has_subnormals ? lacks(device, "float32 subnormals") : TENSA_OK;
}

static void write_template(FILE *text, tensa_dtype dtype, const char *template) {
  fprintf(
      text,
      "#define T %s\n#define PART %s\n#define DTYPE %s\n%s\n#undef T\n#undef PART\n#undef DTYPE\n",
      type_name(dtype), type_name(tensa_dtypes[dtype].part), tensa_dtypes[dtype].name, template);
}

static void write_formulas(FILE *text, uint32_t used) {
  const char *const templates[] = {[TENSA_KIND_INTEGER] = integer_inc,
                                   [TENSA_KIND_FLOAT] = float_inc,
                                   [TENSA_KIND_COMPLEX] = complex_inc};
  fputs(narrow_inc, text);
  fputs(random_inc, text);
  for (int dtype = 0; dtype < TENSA_DTYPE_COUNT; dtype++)
    if (has_bit(used, dtype)) write_template(text, dtype, templates[tensa_dtypes[dtype].kind]);
}

// Writes the function or the cast that a step applies to its arguments.
static void write_function(FILE *text, const program *code, const program_step *step) {
  tensa_dtype from = operand_dtype(code, step), to = step->dtype;
  if (step->kind == STEP_BITCAST) {
    fprintf(text, "as_%s", type_name(to));
  } else if (step->kind == STEP_APPLY) {
    const tensa_op_traits *op = &tensa_ops[step->slot];
    fputs(op->formula, text);
    if (!is_library_op(step->slot))
      fprintf(text, "_%s", tensa_dtypes[op->form == TENSA_FORM_PAIR ? to : from].name);
  } else if (is_narrow_float(to) || is_narrow_float(from)) {
    fprintf(text, "%s_%s", is_narrow_float(to) ? "narrow" : "widen",
            tensa_dtypes[is_narrow_float(to) ? to : from].name);
  } else if (tensa_dtypes[from].kind == TENSA_KIND_FLOAT &&
             tensa_dtypes[to].kind == TENSA_KIND_INTEGER) {
    fprintf(text, "from_%s_%s", tensa_dtypes[from].name, tensa_dtypes[to].name);
  } else {
    fprintf(text, "(%s)", type_name(to));
  }
}

static bool is_given(const program_step *step) {
  return step->kind == STEP_LOAD || step->kind == STEP_POSITION || step->kind == STEP_CONSTANT;
}

static void write_evaluate(FILE *text, const program *code) {
  fputs("static inline element evaluate(int unused", text);
  for (int at = 0; at < code->count; at++)
    if (is_given(&code->steps[at])) fprintf(text, ", %s v%d", type_name(step_dtype(code, at)), at);
  fputs(") {\n", text);
  for (int at = 0; at < code->count; at++) {
    const program_step *step = &code->steps[at];
    if (is_given(step)) continue;
    fprintf(text, "  %s v%d = ", type_name(step->dtype), at);
    write_function(text, code, step);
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
  fprintf(text, "#define combine %s_%s\n", tensa_ops[combine].formula,
          tensa_dtypes[traits->computed].name);
  if (combine == TENSA_OP_ADD && traits->kind >= TENSA_KIND_FLOAT)
    fputs("#define IS_FLOAT_SUM\n", text);
  fputs(fold_cl, text);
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
  if (code) {
    write_formulas(text, dtypes_used(source));
    write_evaluate(text, code);
    write_call(text, source);
    write_parameters(text, source);
  }
  if (is_reduction(source->traits.family)) write_fold(text, source->traits.combine, dtype);
  if (source->traits.family == SCAN_KERNELS) write_template(text, dtype, running_sum_inc);
  if (source->traits.family == RESIZE_KERNELS) fputs(resize_inc, text);
  write_template(text, dtype, families[source->traits.family]);
}

tensa_status render_program(const opencl_device *device, const kernel_source *source, char **out) {
  TENSA_TRY(check_features(device, source));
  size_t length = 0;
  FILE *text = open_memstream(out, &length);
  if (!text) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
  write_program(text, device, source);
  bool failed = ferror(text);
  if (fclose(text) == 0 && !failed && *out) return TENSA_OK;
  free(*out);
  return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
}
