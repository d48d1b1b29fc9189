// Casts and elementwise operations, on tensors and on tracers.
#include <ctype.h>
#include <pthread.h>

#include "core/fuse.h"
#include "tensa/copy.h"
#include "tensa/matmul.h"

static const char *operand_name(int index) {
  return index == 1 ? "the first operand" : index == 2 ? "the second operand" : "the third operand";
}

// An empty table takes after the other of the last two operands.
static bool is_string_literal(lua_State *L, int index, int count) {
  const tensa_tensor *other =
      index < count - 1 ? NULL : to_handle(L, index == count ? count - 1 : count);
  return starts_with_string(L, index) ||
         (other && other->dtype == TENSA_STRING && lua_istable(L, index));
}

// Reads arguments 1 to `count`. Returns the index of one that is a tracer, or 0.
static int check_operands(lua_State *L, int count, bool takes_strings, tensa_operand *operands) {
  int traced = 0;
  for (int index = 1; index <= count; index++) {
    tensa_operand *operand = &operands[index - 1];
    const tensa_tensor *tensor = to_handle(L, index);
    const tracer *found = tensor ? NULL : to_tracer(L, index);
    if (tensor) {
      if (!tensor->storage) reject_tensor(L, index, operand_name(index));
      *operand = tensa_tensor_operand(tensor);
    } else if (found) {
      if (traced && to_tracer(L, traced)->owner != found->owner)
        raise_error(L, "cannot mix tracers of two fused calls");
      *operand = (tensa_operand){.source = TENSA_OPERAND_TRACED, .traced = &found->value};
      traced = index;
    } else if (to_scalar(L, index, &operand->scalar)) {
      operand->source = TENSA_OPERAND_SCALAR;
    } else if (takes_strings && is_string_literal(L, index, count)) {
      *operand = (tensa_operand){.source = TENSA_OPERAND_LITERAL,
                                 .tensor = push_literal_as(L, index, TENSA_STRING)};
    } else if (lua_istable(L, index)) {
      *operand = (tensa_operand){.source = TENSA_OPERAND_LITERAL,
                                 .tensor = push_literal(L, index, literal_dtypes)};
    } else {
      raise_expected(L, index, operand_name(index),
                     "a tensor, a number, a boolean or a nested table");
    }
  }
  return traced;
}

static void release_literals(const tensa_operand *operands, int count) {
  for (int i = 0; i < count; i++)
    if (operands[i].source == TENSA_OPERAND_LITERAL)
      tensa_release((tensa_tensor *)operands[i].tensor);
}

static int apply(lua_State *L, tensa_op op) {
  tensa_operand operands[3];
  tensa_form form = tensa_ops[op].form;
  bool takes_strings = form == TENSA_FORM_COMPARISON || form == TENSA_FORM_SELECTION;
  int count = tensa_ops[op].arity, traced = check_operands(L, count, takes_strings, operands);
  if (traced) {
    tracer *out = push_tracer(L, traced);
    check_status(L, tensa_trace_apply(out->owner->expression, op, operands, &out->value));
  } else {
    tensa_tensor *out = push_tensor(L);
    RUN(L, tensa_apply(op, operands, out));
  }
  release_literals(operands, count);
  return 1;
}

// Lua passes a unary operator its operand twice.
static int apply_operator(lua_State *L) { return apply(L, (tensa_op)current_binding(L)->variant); }

static int apply_method(lua_State *L) {
  tensa_op op = (tensa_op)current_binding(L)->variant;
  take_arguments(L, tensa_ops[op].arity);
  if (op == TENSA_OP_CLAMP && lua_isnil(L, 3)) return apply(L, TENSA_OP_MAXIMUM);
  if (op == TENSA_OP_CLAMP && lua_isnil(L, 2)) {
    lua_remove(L, 2);
    return apply(L, TENSA_OP_MINIMUM);
  }
  return apply(L, op);
}

static binding op_methods[TENSA_OP_COUNT + 1];

static void list_op_methods(void) {
  binding *next = op_methods;
  for (int op = 0; op < TENSA_OP_COUNT; op++) {
    const char *spelling = tensa_ops[op].spelling;
    if (spelling && islower((unsigned char)spelling[0]))
      *next++ = (binding){spelling, apply_method, op};
  }
}

void set_op_methods(lua_State *L) {
  static pthread_once_t listed = PTHREAD_ONCE_INIT;
  pthread_once(&listed, list_op_methods);
  set_bindings(L, op_methods);
}

static int cast(lua_State *L) {
  bool saturate = false;
  if (lua_gettop(L) != 2 || lua_type(L, 2) != LUA_TSTRING) {
    take_options(L, 3, (const char *const[]){"saturate", NULL});
    saturate = boolean_option(L, 3, "saturate", false);
  }
  const tensa_tensor *tensor = to_handle(L, 1);
  const tracer *traced = tensor ? NULL : to_tracer(L, 1);
  if (!traced && (!tensor || !tensor->storage)) reject_tensor(L, 1, "the tensor");
  tensa_dtype dtype = check_dtype(L, 2);
  if (traced) {
    tracer *out = push_tracer(L, 1);
    check_status(
        L, tensa_trace_cast(out->owner->expression, &traced->value, dtype, saturate, &out->value));
  } else {
    tensa_tensor *out = push_tensor(L);
    RUN(L, tensa_cast(tensor, dtype, saturate, out));
  }
  return 1;
}

static int compare_whole(lua_State *L) {
  bool is_exact = current_binding(L)->variant, answer = false;
  if (is_exact)
    take_arguments(L, 2);
  else
    take_options(L, 3, (const char *const[]){"rtol", "atol", NULL});
  double rtol = number_option(L, 3, "rtol", 1e-5), atol = number_option(L, 3, "atol", 1e-8);
  tensa_operand operands[2];
  int traced = check_operands(L, 2, is_exact, operands);
  if (traced) raise_expected(L, traced, "an operand", "a tensor");
  RUN(L, is_exact ? tensa_equal(operands, &answer) : tensa_allclose(operands, rtol, atol, &answer));
  release_literals(operands, 2);
  lua_pushboolean(L, answer);
  return 1;
}

// A table takes the other operand's dtype, unless its kind is higher, and its device.
static const tensa_tensor *check_factor(lua_State *L, int index) {
  if (!lua_istable(L, index)) return check_tensor(L, index, operand_name(index));
  const tensa_tensor *other = check_tensor(L, 3 - index, operand_name(3 - index));
  tensa_dtype dtypes[4];
  for (tensa_kind kind = 0; kind <= TENSA_KIND_COMPLEX; kind++)
    dtypes[kind] =
        kind > tensa_dtypes[other->dtype].kind ? tensa_default_dtype(kind) : other->dtype;
  // float32 would round wide integers before they were multiplied.
  if (tensa_dtypes[other->dtype].kind == TENSA_KIND_INTEGER && tensa_dtypes[other->dtype].size >= 4)
    dtypes[TENSA_KIND_FLOAT] = TENSA_FLOAT64;
  tensa_tensor *literal = push_literal_on(L, index, dtypes, tensa_device_of(other));
  if (tensa_element_count(&literal->shape) == 0) literal->dtype = other->dtype;
  return literal;
}

static int matmul(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *left = check_factor(L, 1), *right = check_factor(L, 2);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_matmul(left, right, out));
  const tensa_tensor *given = lua_istable(L, 1) ? right : lua_istable(L, 2) ? left : out;
  if (out->dtype != TENSA_FLOAT64 || given->dtype == TENSA_FLOAT64) return 1;
  tensa_tensor *rounded = push_tensor(L);
  RUN(L, tensa_cast(out, TENSA_FLOAT32, false, rounded));
  tensa_release(out);
  return 1;
}

const binding arithmetic_methods[] = {
    {"cast", cast, 0},
    {"equal", compare_whole, true},
    {"allclose", compare_whole, false},
    {"matmul", matmul, 0},
    {0},
};

const binding operator_metamethods[] = {
    {"+.__add", apply_operator, TENSA_OP_ADD},
    {"-.__sub", apply_operator, TENSA_OP_SUBTRACT},
    {"*.__mul", apply_operator, TENSA_OP_MULTIPLY},
    {"/.__div", apply_operator, TENSA_OP_DIVIDE},
    {"//.__idiv", apply_operator, TENSA_OP_FLOOR_DIVIDE},
    {"%.__mod", apply_operator, TENSA_OP_MODULO},
    {"^.__pow", apply_operator, TENSA_OP_POWER},
    {"-.__unm", apply_operator, TENSA_OP_NEGATE},
    {"&.__band", apply_operator, TENSA_OP_AND},
    {"|.__bor", apply_operator, TENSA_OP_OR},
    {"~.__bxor", apply_operator, TENSA_OP_XOR},
    {"~.__bnot", apply_operator, TENSA_OP_NOT},
    {"<<.__shl", apply_operator, TENSA_OP_SHIFT_LEFT},
    {">>.__shr", apply_operator, TENSA_OP_SHIFT_RIGHT},
    {0},
};
