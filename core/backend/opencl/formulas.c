#include "backend/opencl/formulas.h"

#include "backend/opencl/sources.h"
#include "base/integers.h"

const char *type_name(tensa_dtype dtype) {
  static const char *const unsigned_types[] = {
      [1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
  static const char *const signed_types[] = {
      [1] = "char", [2] = "short", [4] = "int", [8] = "long"};
  const tensa_dtype_traits *traits = &tensa_dtypes[dtype];
  switch (dtype) {
    case TENSA_FLOAT32: return "float";
    case TENSA_FLOAT64: return "float64_t";
    case TENSA_COMPLEX64: return "float2";
    case TENSA_COMPLEX128: return "complex128_t";
    default: return traits->lowest < 0 ? signed_types[traits->size] : unsigned_types[traits->size];
  }
}

static bool is_of_float64(tensa_dtype dtype) { return tensa_dtypes[dtype].part == TENSA_FLOAT64; }

// Whether kernels/soft_float64.cl or soft_float64_library.cl has the operation.
static bool has_soft_formula(tensa_op op, tensa_dtype dtype) {
#define OP(id) TENSA_OP_##id
  static const tensa_op moves[] = {OP(WHERE), OP(REAL), OP(IMAG), OP(COMPLEX)};
  // clang-format off
  static const tensa_op real_ops[] = {
      OP(ADD), OP(SUBTRACT), OP(MULTIPLY), OP(DIVIDE), OP(SQRT), OP(NEGATE), OP(ABS), OP(COPYSIGN),
      OP(MINIMUM), OP(MAXIMUM), OP(FMIN), OP(FMAX), OP(FLOOR), OP(CEIL), OP(TRUNC), OP(ROUND),
      OP(ROUND_ODD), OP(EQ), OP(NE), OP(LT), OP(LE), OP(GT), OP(GE), OP(ISNAN), OP(ISINF),
      OP(ISFINITE), OP(NONZERO), OP(SIN), OP(COS), OP(TAN), OP(EXP), OP(LOG), OP(POWER)};
  // clang-format on
#undef OP
  for (size_t i = 0; i < sizeof moves / sizeof *moves; i++)
    if (op == moves[i]) return true;
  for (size_t i = 0; i < sizeof real_ops / sizeof *real_ops; i++)
    if (op == real_ops[i]) return dtype == TENSA_FLOAT64;
  return false;
}

static bool needs_hardware_float64(const kernel_source *source) {
  const program *code = source->code;
  if (!code) return false; // such kernels only move, add and multiply
  for (int at = 0; at < code->count; at++) {
    const program_step *step = &code->steps[at];
    if (step->kind == STEP_APPLY && is_of_float64(operand_dtype(code, step)) &&
        !has_soft_formula(step->slot, operand_dtype(code, step)))
      return true;
  }
  tensa_dtype result = step_dtype(code, code->count - 1);
  return is_reduction(source->traits.family) && is_of_float64(result) &&
         !has_soft_formula(source->traits.combine, result);
}

tensa_status check_formulas(const opencl_device *device, const kernel_source *source) {
  if (device->has_float64 || !needs_hardware_float64(source)) return TENSA_OK;
  return TENSA_FAIL(
      TENSA_DEVICE_ERROR,
      "%s (%s) has no float64, which this operation needs; work in float32 or complex64, which "
      "cast() gives on this device too, or move the tensors with to(\"cpu\")",
      device->base.id, device->base.name);
}

void write_template(FILE *text, tensa_dtype dtype, const char *template) {
  tensa_dtype part = tensa_dtypes[dtype].part;
  fprintf(text, "#define T %s\n#define DTYPE %s\n#define PART %s\n#define PART_DTYPE %s\n",
          type_name(dtype), tensa_dtypes[dtype].name, type_name(part), tensa_dtypes[part].name);
  fprintf(text, "%s\n#undef T\n#undef DTYPE\n#undef PART\n#undef PART_DTYPE\n", template);
}

// Going through float64 helps only a CPU. A compiler may narrow such a quotient or root to float32
// again, which is exact there, but not on a GPU.
static bool divides_exactly(const opencl_device *device) {
  return device->has_subnormals &&
         (device->has_exact_division || (device->has_float64 && !device->has_lanes));
}

// What core/formulas/dialect.h includes for C.
static void write_primitives(FILE *text, const opencl_device *device) {
  bool flushes = !device->has_subnormals, divides = divides_exactly(device);
  if (!divides || !device->has_float64) fputs(soft_parts_cl, text);
  write_template(text, TENSA_FLOAT32, flushes ? soft_primitives_cl : primitives_inc);
  write_template(text, TENSA_FLOAT32, divides ? division_inc : soft_division_cl);
  fputs(flushes || !device->has_float64 ? soft_casts_cl : float64_inc, text);
  if (flushes) fputs(soft_library_cl, text);
  if (!device->has_float64) return;
  write_template(text, TENSA_FLOAT64, primitives_inc);
  write_template(text, TENSA_FLOAT64, division_inc);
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

void write_formulas(FILE *text, const opencl_device *device, const kernel_source *source) {
  const char *const templates[] = {[TENSA_KIND_INTEGER] = integer_inc,
                                   [TENSA_KIND_FLOAT] = float_inc,
                                   [TENSA_KIND_COMPLEX] = complex_inc};
  fputs(narrow_inc, text);
  fputs(random_inc, text);
  write_primitives(text, device);
  uint32_t used = dtypes_used(source);
  bool has_soft_float64 =
      !device->has_float64 && (has_bit(used, TENSA_FLOAT64) || has_bit(used, TENSA_COMPLEX128));
  if (has_soft_float64 || has_bit(used, TENSA_UINT64)) fputs(wide_inc, text);
  if (has_soft_float64) fprintf(text, "%s%s", soft_float64_cl, soft_float64_library_cl);
  for (int dtype = 0; dtype < TENSA_DTYPE_COUNT; dtype++)
    if (has_bit(used, dtype) && !(has_soft_float64 && is_of_float64(dtype)))
      write_template(text, dtype, templates[tensa_dtypes[dtype].kind]);
}

static bool is_library_op(int op) {
  switch (op) {
    TENSA_LIBRARY_OPS(OP_CASE) return true;
    default: return false;
  }
}

static void write_conversion(FILE *text, const opencl_device *device, tensa_dtype from,
                             tensa_dtype to) {
  const tensa_dtype_traits *source = &tensa_dtypes[from], *target = &tensa_dtypes[to];
  if (source->kind != TENSA_KIND_FLOAT && to == TENSA_FLOAT64 && !device->has_float64)
    fputs(source->lowest < 0 ? "float64_from_long" : "float64_from_ulong", text);
  else if (source->kind != TENSA_KIND_FLOAT)
    fprintf(text, "(%s)", type_name(to));
  else if (target->kind != TENSA_KIND_FLOAT)
    fprintf(text, "from_%s_%s", source->name, target->name);
  else if (target->size < source->size)
    fprintf(text, "narrow_%s", target->name);
  else
    fprintf(text, "widen_%s", source->name);
}

void write_function(FILE *text, const opencl_device *device, const program *code,
                    const program_step *step) {
  tensa_dtype from = operand_dtype(code, step), to = step->dtype;
  if (step->kind == STEP_BITCAST) {
    fprintf(text, "as_%s", type_name(to));
  } else if (step->kind == STEP_CONVERT) {
    write_conversion(text, device, from, to);
  } else if (is_library_op(step->slot) &&
             (from == TENSA_FLOAT32 ? device->has_subnormals : device->has_float64)) {
    fputs(tensa_ops[step->slot].formula, text);
  } else {
    const tensa_op_traits *op = &tensa_ops[step->slot];
    fprintf(text, "%s_%s", op->formula, tensa_dtypes[op->form == TENSA_FORM_PAIR ? to : from].name);
  }
}
