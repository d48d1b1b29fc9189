#include "ops/strings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tensa/copy.h"
#include "tensa/create.h"
#include "tensa/numerals.h"
#include "tensor/strings.h"

enum { MOST_OPERANDS = 4, LONGEST_QUOTED = 64 };

// Gets the address of one element of each of the loop's operands.
typedef tensa_status element_visitor(void *const *elements, const void *context);

static tensa_status visit_loop(const strided_loop *loop, string_access access,
                               element_visitor *visit, const void *context) {
  int last = loop->shape.ndim - 1;
  int64_t length = loop->shape.size[last], lines = tensa_element_count(&loop->shape) / length;
  tensa_status status = TENSA_OK;
  strings_lock(access);
  for (int64_t line = 0; line < lines && status == TENSA_OK; line++) {
    char *starts[MOST_OPERANDS];
    int64_t steps[MOST_OPERANDS];
    for (int i = 0; i < MOST_OPERANDS; i++) { // spare ones repeat the first, so that this unrolls
      const loop_operand *operand = &loop->operands[i < loop->count ? i : 0];
      int64_t offset = operand->offset, size = tensa_dtypes[operand->dtype].size;
      for (int64_t axis = last - 1, rest = line; axis >= 0; rest /= loop->shape.size[axis--])
        offset += rest % loop->shape.size[axis] * operand->strides[axis];
      starts[i] = (char *)operand->storage->memory + offset * size;
      steps[i] = operand->strides[last] * size;
    }
    for (int64_t at = 0; at < length && status == TENSA_OK; at++) {
      void *elements[MOST_OPERANDS];
      for (int i = 0; i < MOST_OPERANDS; i++) elements[i] = starts[i] + at * steps[i];
      status = visit(elements, context);
    }
  }
  strings_unlock();
  return status;
}

// The tensors, up to a NULL, broadcast to the first.
static tensa_status visit_tensors(const tensa_tensor *const *tensors, string_access access,
                                  element_visitor *visit, const void *context) {
  if (tensa_element_count(&tensors[0]->shape) == 0) return TENSA_OK;
  strided_loop loop;
  loop_start(&loop, &tensors[0]->shape);
  for (; *tensors; tensors++) loop_add(&loop, *tensors);
  loop_simplify(&loop, 0);
  return visit_loop(&loop, access, visit, context);
}

// Copies the constant if there is one, and otherwise the second operand.
static tensa_status copy_element(void *const *elements, const void *constant) {
  string_copy(elements[0], constant ? constant : elements[1]);
  return TENSA_OK;
}

tensa_status strings_assign(const tensa_tensor *target, const tensa_tensor *value) {
  return visit_tensors((const tensa_tensor *[]){target, value, NULL}, STRINGS_WRITTEN, copy_element,
                       NULL);
}

tensa_status strings_fill(const tensa_tensor *target, tensa_scalar value) {
  tensa_string constant = {0};
  TENSA_TRY(tensa_scalar_fits(value, TENSA_STRING));
  TENSA_TRY(tensa_string_store(&constant, value.bytes, value.length));
  tensa_status status = visit_tensors((const tensa_tensor *[]){target, NULL}, STRINGS_WRITTEN,
                                      copy_element, &constant);
  strings_release(&constant, 1);
  return status;
}

static tensa_status copy_indexed_element(void *const *elements, const void *direction) {
  tensa_string *dense = elements[DENSE_OPERAND], *indexed = elements[INDEXED_OPERAND];
  indexed += *(const int64_t *)elements[OFFSETS_OPERAND];
  bool gathers = *(const copy_direction *)direction == GATHER;
  string_copy(gathers ? dense : indexed, gathers ? indexed : dense);
  return TENSA_OK;
}

tensa_status strings_copy_indexed(const strided_loop *loop, copy_direction direction) {
  return visit_loop(loop, direction == GATHER ? STRINGS_READ : STRINGS_WRITTEN,
                    copy_indexed_element, &direction);
}

static tensa_status spell_element(void *const *elements, const void *numbers) {
  tensa_numeral numeral = tensa_spell_number(((const tensa_tensor *)numbers)->dtype, elements[1]);
  return tensa_string_store(elements[0], numeral.text, numeral.length);
}

static bool is_quotable(const char *text, size_t length) {
  for (size_t at = 0; at < length; at++)
    if (at == LONGEST_QUOTED || text[at] < ' ' || text[at] > '~') return false;
  return true;
}

static tensa_status parse_element(void *const *elements, const void *context) {
  const tensa_tensor *numbers = context;
  const tensa_dtype_traits *traits = &tensa_dtypes[numbers->dtype];
  const char *text = tensa_string_bytes(elements[1]);
  size_t length = tensa_string_length(elements[1]);
  if (tensa_parse_number(text, length, numbers->dtype, elements[0])) return TENSA_OK;
  int64_t place = ((char *)elements[0] - (char *)tensa_host_data(numbers)) / traits->size + 1;
  if (!is_quotable(text, length))
    return TENSA_REJECT("cannot read element %" PRId64 " as %s", place, traits->name);
  return TENSA_REJECT("cannot read element %" PRId64 ", \"%s\", as %s", place, text, traits->name);
}

tensa_status strings_cast(const tensa_tensor *tensor, tensa_dtype dtype, tensa_tensor *out) {
  TENSA_TRY(tensa_empty(&tensor->shape, dtype, tensa_device_of(tensor), out));
  const tensa_tensor *tensors[] = {out, tensor, NULL};
  if (dtype != TENSA_STRING) return visit_tensors(tensors, STRINGS_READ, parse_element, out);
  if (tensor->dtype != dtype) return visit_tensors(tensors, STRINGS_READ, spell_element, tensor);
  return visit_tensors(tensors, STRINGS_READ, copy_element, NULL);
}

// By unsigned bytes, which for UTF-8 is the order of code points.
static int compare_strings(const tensa_string *a, const tensa_string *b) {
  size_t first = tensa_string_length(a), second = tensa_string_length(b);
  int order = memcmp(tensa_string_bytes(a), tensa_string_bytes(b), first < second ? first : second);
  return order ? order : (first > second) - (first < second);
}

static tensa_status compare_elements(void *const *elements, const void *context) {
  tensa_op op = *(const tensa_op *)context;
  int order = compare_strings(elements[1], elements[2]);
  *(uint8_t *)elements[0] = order < 0 ? op == TENSA_OP_NE || op == TENSA_OP_LT || op == TENSA_OP_LE
                            : order > 0
                                ? op == TENSA_OP_NE || op == TENSA_OP_GT || op == TENSA_OP_GE
                                : op == TENSA_OP_EQ || op == TENSA_OP_LE || op == TENSA_OP_GE;
  return TENSA_OK;
}

static tensa_status select_element(void *const *elements, const void *context) {
  (void)context;
  string_copy(elements[0], elements[*(const uint8_t *)elements[1] ? 2 : 3]);
  return TENSA_OK;
}

static tensa_status operand_as_tensor(const tensa_operand *operand, tensa_tensor *out) {
  if (operand->source != TENSA_OPERAND_SCALAR) {
    tensa_share(operand->tensor, out);
    return check_same_device(tensa_cpu(), tensa_device_of(out));
  }
  return tensa_full(&(tensa_shape){0}, operand->scalar, tensa_default_dtype(operand->scalar.kind),
                    tensa_cpu(), out);
}

tensa_status strings_apply(tensa_op op, const tensa_operand *operands, tensa_tensor *out) {
  bool selects = tensa_ops[op].form == TENSA_FORM_SELECTION;
  if (!selects && tensa_ops[op].form != TENSA_FORM_COMPARISON) return reject_strings();
  TENSA_SCOPED tensa_tensor condition = {0}, a = {0}, b = {0};
  if (selects) TENSA_TRY(operand_as_tensor(&operands[0], &condition));
  if (selects && condition.dtype != TENSA_BOOL)
    return TENSA_REJECT("the condition must be bool, not %s", tensa_dtypes[condition.dtype].name);
  TENSA_TRY(operand_as_tensor(&operands[selects], &a));
  TENSA_TRY(operand_as_tensor(&operands[selects + 1], &b));
  tensa_dtype dtype = TENSA_STRING;
  tensa_shape shape = condition.shape;
  TENSA_TRY(tensa_promote(a.dtype, b.dtype, &dtype));
  TENSA_TRY(tensa_broadcast_shapes(&shape, &a.shape));
  TENSA_TRY(tensa_broadcast_shapes(&shape, &b.shape));
  TENSA_TRY(tensa_empty(&shape, selects ? dtype : TENSA_BOOL, tensa_cpu(), out));
  if (selects)
    return visit_tensors((const tensa_tensor *[]){out, &condition, &a, &b, NULL}, STRINGS_READ,
                         select_element, NULL);
  return visit_tensors((const tensa_tensor *[]){out, &a, &b, NULL}, STRINGS_READ, compare_elements,
                       &op);
}

// The first bytes settle most comparisons, without a visit to the strings.
typedef struct {
  uint64_t prefix;
  const tensa_string *string;
} sort_key;

static sort_key key_of(const tensa_string *string) {
  uint64_t prefix = 0;
  memcpy(&prefix, tensa_string_bytes(string), sizeof prefix); // a short string is padded with zeros
  return (sort_key){__builtin_bswap64(prefix), string};
}

static int compare_keys(const void *first, const void *second, void *descending) {
  const sort_key *a = first, *b = second;
  int order = (a->prefix > b->prefix) - (a->prefix < b->prefix);
  if (order == 0) order = compare_strings(a->string, b->string);
  if (order == 0) return (a->string > b->string) - (a->string < b->string);
  return (order > 0) != *(const bool *)descending ? 1 : -1;
}

tensa_status strings_argsort(const tensa_tensor *lines, bool descending,
                             const tensa_tensor *positions) {
  int last = lines->shape.ndim - 1;
  int64_t length = lines->shape.size[last], kept = positions->shape.size[last];
  TENSA_SCOPED tensa_tensor copy = {0}, room = {0};
  TENSA_TRY(tensa_clone(lines, &copy));
  TENSA_TRY(tensa_empty(&(tensa_shape){2, {length, 2}}, TENSA_UINT64, tensa_cpu(), &room));
  sort_key *keys = tensa_host_data(&room);
  int64_t *next = tensa_host_data(positions);
  const tensa_string *line = tensa_host_data(&copy), *end = line + tensa_element_count(&copy.shape);
  for (; line < end; line += length) {
    for (int64_t at = 0; at < length; at++) keys[at] = key_of(&line[at]);
    qsort_r(keys, (size_t)length, sizeof *keys, compare_keys, &descending);
    for (int64_t at = 0; at < kept; at++) *next++ = keys[at].string - line;
  }
  return TENSA_OK;
}
