// A model that ONNX Runtime has loaded. It never changes, and any number of threads may run it.
#ifndef TENSA_ONNX_MODEL_H
#define TENSA_ONNX_MODEL_H

#include <stdatomic.h>

#include "tensa/tensor.h"

// An input or an output.
typedef struct {
  char *name;
  bool is_tensor; // false for a sequence, a map, or a dtype that tensa lacks
  tensa_dtype dtype;
  tensa_shape shape;                // -1 for any size. No axes may also mean any rank
  char *axis_names[TENSA_MAX_RANK]; // such as "batch", or NULL
} onnx_port;

typedef struct {
  atomic_long references;
  struct OrtEnv *environment;
  struct OrtSession *session;
  struct OrtMemoryInfo *host_memory;
  size_t input_count, port_count;
  onnx_port *ports; // the inputs, and then the outputs
} onnx_model;

tensa_status onnx_load(const char *path, int threads, onnx_model **out);
onnx_model *onnx_retain(onnx_model *model);
void onnx_release(onnx_model *model); // takes NULL

// What one run has for a port.
typedef struct {
  tensa_tensor tensor; // an input is given, and an output is filled in
  bool is_wanted;      // of an output
} onnx_slot;

// Takes a slot for each port. An input that is contiguous and on the CPU is read where it lies.
tensa_status onnx_run(const onnx_model *model, onnx_slot *slots);

// For messages: `x: float32 {batch, 3, ?}`, with commas between several.
typedef struct {
  char text[512];
} onnx_text;
onnx_text onnx_describe(const onnx_port *ports, size_t count);

#endif
