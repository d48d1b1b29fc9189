// Loading a model, and learning what it takes and gives.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/printable.h"
#include "onnx/runtime.h"

#define NO_MEMORY TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for the model")

static tensa_status read_type(const OrtTypeInfo *type, onnx_port *port) {
  enum ONNXType kind = ONNX_TYPE_UNKNOWN;
  const OrtTensorTypeAndShapeInfo *tensor = NULL;
  ORT_TRY(GetOnnxTypeFromTypeInfo(type, &kind));
  if (kind != ONNX_TYPE_TENSOR) return TENSA_OK;
  ORT_TRY(CastTypeInfoToTensorInfo(type, &tensor));
  port->is_tensor = ort_read_type(tensor, &port->dtype, &port->shape);
  if (!port->is_tensor) return TENSA_OK;
  const char *names[TENSA_MAX_RANK] = {0};
  ORT_TRY(GetSymbolicDimensions(tensor, names, (size_t)port->shape.ndim));
  for (int axis = 0; axis < port->shape.ndim; axis++) {
    if (!names[axis] || !*names[axis]) continue;
    port->axis_names[axis] = strdup(names[axis]);
    if (!port->axis_names[axis]) return NO_MEMORY;
  }
  return TENSA_OK;
}

static tensa_status read_port(const onnx_model *model, size_t position, onnx_port *port) {
  bool is_input = position < model->input_count;
  size_t index = is_input ? position : position - model->input_count;
  OrtAllocator *allocator = NULL;
  char *name = NULL;
  ORT_TRY(GetAllocatorWithDefaultOptions(&allocator));
  TENSA_TRY(ort_status((is_input ? ort()->SessionGetInputName : ort()->SessionGetOutputName)(
      model->session, index, allocator, &name)));
  port->name = strdup(name);
  allocator->Free(allocator, name);
  if (!port->name) return NO_MEMORY;
  OrtTypeInfo *type = NULL;
  TENSA_TRY(ort_status((is_input ? ort()->SessionGetInputTypeInfo
                                 : ort()->SessionGetOutputTypeInfo)(model->session, index, &type)));
  tensa_status status = read_type(type, port);
  ort()->ReleaseTypeInfo(type);
  return status;
}

static tensa_status read_ports(onnx_model *model) {
  size_t output_count = 0;
  ORT_TRY(SessionGetInputCount(model->session, &model->input_count));
  ORT_TRY(SessionGetOutputCount(model->session, &output_count));
  model->ports = calloc(model->input_count + output_count + 1, sizeof *model->ports);
  if (!model->ports) return NO_MEMORY;
  model->port_count = model->input_count + output_count;
  for (size_t position = 0; position < model->port_count; position++)
    TENSA_TRY(read_port(model, position, &model->ports[position]));
  return TENSA_OK;
}

static tensa_status start_session(onnx_model *model, const char *path, int threads,
                                  OrtSessionOptions *options) {
  // Failures come back as statuses, and the core never prints.
  ORT_TRY(CreateEnv(ORT_LOGGING_LEVEL_FATAL, "tensa", &model->environment));
  ORT_TRY(DisableTelemetryEvents(model->environment));
  ORT_TRY(CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, &model->host_memory));
  ORT_TRY(SetIntraOpNumThreads(options, threads));
  // Idle threads that spin would take the cores from the workers that prepare the next batch.
  ORT_TRY(AddSessionConfigEntry(options, "session.intra_op.allow_spinning", "0"));
  ORT_TRY(CreateSession(model->environment, path, options, &model->session));
  return read_ports(model);
}

tensa_status onnx_load(const char *path, int threads, onnx_model **out) {
  *out = NULL;
  if (!ort())
    return TENSA_REJECT("ONNX Runtime %s is older than the one that tensa was built with",
                        OrtGetApiBase()->GetVersionString());
  OrtSessionOptions *options = NULL;
  ORT_TRY(CreateSessionOptions(&options));
  onnx_model *model = calloc(1, sizeof *model);
  tensa_status status =
      model ? start_session(onnx_retain(model), path, threads, options) : NO_MEMORY;
  ort()->ReleaseSessionOptions(options);
  if (status == TENSA_OK)
    *out = model;
  else
    onnx_release(model);
  return status;
}

onnx_model *onnx_retain(onnx_model *model) {
  atomic_fetch_add(&model->references, 1);
  return model;
}

void onnx_release(onnx_model *model) {
  if (!model || atomic_fetch_sub(&model->references, 1) > 1) return;
  for (size_t position = 0; position < model->port_count; position++) {
    onnx_port *port = &model->ports[position];
    free(port->name);
    for (int axis = 0; axis < TENSA_MAX_RANK; axis++) free(port->axis_names[axis]);
  }
  free(model->ports);
  if (model->session) ort()->ReleaseSession(model->session);
  if (model->host_memory) ort()->ReleaseMemoryInfo(model->host_memory);
  if (model->environment) ort()->ReleaseEnv(model->environment);
  free(model);
}

// Only whole words are added, so that no character is cut in two.
static void append(onnx_text *out, const char *word) {
  static const char MORE[] = "...";
  size_t used = strlen(out->text), room = sizeof out->text - used;
  bool is_cut = used >= strlen(MORE) && strcmp(out->text + used - strlen(MORE), MORE) == 0;
  if (!is_cut)
    snprintf(out->text + used, room, "%s", strlen(word) + sizeof MORE < room ? word : MORE);
}

onnx_text onnx_describe(const onnx_port *ports, size_t count) {
  onnx_text out = {0};
  for (const onnx_port *port = ports; port < ports + count; port++) {
    append(&out, port > ports ? ", " : "");
    append(&out, printable_string(port->name).text);
    append(&out, ": ");
    append(&out, port->is_tensor ? tensa_dtypes[port->dtype].name : "not a tensor");
    if (!port->is_tensor) continue;
    append(&out, " {");
    for (int axis = 0; axis < port->shape.ndim; axis++) {
      char size[24] = "?";
      if (port->shape.size[axis] >= 0)
        snprintf(size, sizeof size, "%lld", (long long)port->shape.size[axis]);
      append(&out, axis > 0 ? ", " : "");
      append(&out, port->axis_names[axis] ? printable_string(port->axis_names[axis]).text : size);
    }
    append(&out, "}");
  }
  if (count == 0) append(&out, "nothing");
  return out;
}
