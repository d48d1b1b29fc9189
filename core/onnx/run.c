// One run of a model: checking and lending the inputs, and copying the outputs.
#include <stdlib.h>
#include <string.h>

#include "io/printable.h"
#include "onnx/runtime.h"
#include "tensa/copy.h"
#include "tensa/create.h"
#include "tensa/strings.h"

static tensa_status check_input(const onnx_port *port, const tensa_tensor *tensor) {
  if (!tensor->storage)
    return TENSA_REJECT("input \"%s\" is missing", printable_string(port->name).text);
  bool fits = port->is_tensor && tensor->dtype == port->dtype &&
              (port->shape.ndim == 0 || tensor->shape.ndim == port->shape.ndim);
  for (int axis = 0; fits && axis < port->shape.ndim; axis++)
    fits = port->shape.size[axis] < 0 || tensor->shape.size[axis] == port->shape.size[axis];
  if (fits) return TENSA_OK;
  return TENSA_REJECT("input \"%s\" cannot be %s %s", printable_string(port->name).text,
                      tensa_dtypes[tensor->dtype].name, tensa_shape_text(&tensor->shape).text);
}

// ONNX Runtime keeps strings in a form of its own.
static tensa_status copy_strings_in(const tensa_tensor *tensor, OrtValue **out) {
  TENSA_SCOPED tensa_tensor own = {0};
  TENSA_TRY(tensa_clone(tensor, &own));
  OrtAllocator *allocator = NULL;
  ORT_TRY(GetAllocatorWithDefaultOptions(&allocator));
  ORT_TRY(CreateTensorAsOrtValue(allocator, own.shape.size, (size_t)own.shape.ndim,
                                 ort_type_of(TENSA_STRING), out));
  const tensa_string *strings = tensa_host_data(&own);
  for (size_t i = 0; i < (size_t)tensa_element_count(&own.shape); i++) {
    char *bytes = NULL;
    ORT_TRY(GetResizedStringTensorElementBuffer(*out, i, tensa_string_length(&strings[i]), &bytes));
    memcpy(bytes, tensa_string_bytes(&strings[i]), tensa_string_length(&strings[i]));
  }
  return TENSA_OK;
}

// The value points into the tensor, which is first replaced by a contiguous one on the CPU.
static tensa_status lend(const onnx_model *model, tensa_tensor *tensor, OrtValue **out) {
  if (tensor->dtype == TENSA_STRING) return copy_strings_in(tensor, out);
  TENSA_SCOPED tensa_tensor on_host = {0}, contiguous = {0};
  TENSA_TRY(tensa_to_device(tensor, tensa_cpu(), &on_host));
  TENSA_TRY(tensa_contiguous(&on_host, &contiguous));
  tensa_release(tensor);
  tensa_share(&contiguous, tensor);
  int64_t bytes = tensa_element_count(&tensor->shape) * tensa_dtypes[tensor->dtype].size;
  ORT_TRY(CreateTensorWithDataAsOrtValue(model->host_memory, tensa_host_data(tensor), (size_t)bytes,
                                         tensor->shape.size, (size_t)tensor->shape.ndim,
                                         ort_type_of(tensor->dtype), out));
  return TENSA_OK;
}

static tensa_status copy_string_out(const OrtValue *value, size_t index, tensa_string *out) {
  size_t length = 0;
  ORT_TRY(GetStringTensorElementLength(value, index, &length));
  char *bytes = malloc(length + 1);
  if (!bytes) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for an output");
  tensa_status status = ort_status(ort()->GetStringTensorElement(value, length, index, bytes));
  if (status == TENSA_OK) status = tensa_string_store(out, bytes, length);
  free(bytes);
  return status;
}

// An output may be one of the model's own weights, which a script must not be able to assign to.
static tensa_status copy_out(OrtValue *value, tensa_tensor *out) {
  OrtTensorTypeAndShapeInfo *type = NULL;
  tensa_dtype dtype = TENSA_BOOL;
  tensa_shape shape = {0};
  ORT_TRY(GetTensorTypeAndShape(value, &type));
  bool is_tensor = ort_read_type(type, &dtype, &shape);
  ort()->ReleaseTensorTypeAndShapeInfo(type);
  if (!is_tensor) return TENSA_REJECT("an output has more than %d axes", TENSA_MAX_RANK);
  TENSA_TRY(tensa_empty(&shape, dtype, tensa_cpu(), out));
  size_t count = (size_t)tensa_element_count(&shape);
  for (size_t i = 0; dtype == TENSA_STRING && i < count; i++)
    TENSA_TRY(copy_string_out(value, i, (tensa_string *)tensa_host_data(out) + i));
  if (dtype == TENSA_STRING || count == 0) return TENSA_OK;
  void *elements = NULL;
  ORT_TRY(GetTensorMutableData(value, &elements));
  memcpy(tensa_host_data(out), elements, count * (size_t)tensa_dtypes[dtype].size);
  if (dtype == TENSA_BOOL) tensa_normalize_bools(tensa_host_data(out), count);
  return TENSA_OK;
}

// `names` and `values` have room for every port, and get the inputs and then the wanted outputs.
static tensa_status run_with(const onnx_model *model, onnx_slot *slots, const char **names,
                             OrtValue **values) {
  size_t inputs = model->input_count, used = 0;
  for (size_t port = 0; port < model->port_count; port++) {
    if (port < inputs) TENSA_TRY(check_input(&model->ports[port], &slots[port].tensor));
    if (port < inputs || slots[port].is_wanted) names[used++] = model->ports[port].name;
  }
  for (size_t port = 0; port < inputs; port++)
    TENSA_TRY(lend(model, &slots[port].tensor, &values[port]));
  ORT_TRY(Run(model->session, NULL, names, (const OrtValue *const *)values, inputs, names + inputs,
              used - inputs, values + inputs));
  OrtValue **next = values + inputs;
  for (size_t port = inputs; port < model->port_count; port++)
    if (slots[port].is_wanted) TENSA_TRY(copy_out(*next++, &slots[port].tensor));
  return TENSA_OK;
}

tensa_status onnx_run(const onnx_model *model, onnx_slot *slots) {
  const char **names = calloc(model->port_count + 1, sizeof(char *));
  OrtValue **values = calloc(model->port_count + 1, sizeof(OrtValue *));
  tensa_status status = names && values
                            ? run_with(model, slots, names, values)
                            : TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory to run the model");
  for (size_t port = 0; values && port < model->port_count; port++)
    if (values[port]) ort()->ReleaseValue(values[port]);
  free(names);
  free(values);
  if (status != TENSA_INVALID) return status;
  return TENSA_REJECT("%s; the model takes %s", tensa_last_error(),
                      onnx_describe(model->ports, model->input_count).text);
}
