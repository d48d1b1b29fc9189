#include "backend/opencl/launch.h"

#include <stdlib.h>
#include <string.h>

#include "backend/opencl/render.h"
#include "base/integers.h"
#include "tensor/layout.h"

enum {
  KERNELS_PER_PROGRAM = 4,
  // PoCL compiles a kernel again for each work-group size, so there is only one.
  GROUP_SIZE = 256,
  // A script that never reads a result must not grow the queue without bound.
  LAUNCHES_BETWEEN_WAITS = 1024,
};

// Leaves room for the items that round a launch up to whole groups.
static const int64_t NARROW_INDEX_LIMIT = INT32_MAX - (1 << 24);

typedef struct {
  const char *name;
  cl_kernel kernel;
  size_t largest_group;
} cached_kernel;

typedef struct cached_program {
  struct cached_program *next;
  cl_program program;
  cached_kernel kernels[KERNELS_PER_PROGRAM];
  size_t key_size;
  unsigned char key[];
} cached_program;

static tensa_status report_build_failure(opencl_device *device, cl_program program, cl_int result) {
  size_t size = 0;
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (log) clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  tensa_status status = opencl_check(device, result, "build a kernel");
  tensa_set_error("%s\n%s", tensa_last_error(), log ? log : "");
  free(log);
  return status;
}

static tensa_status build(opencl_device *device, const kernel_source *source, cl_program *out) {
  char *text = NULL;
  TENSA_TRY(render_program(device, source, &text));
  cl_int result = CL_SUCCESS;
  *out = clCreateProgramWithSource(device->context, 1, (const char *[]){text}, NULL, &result);
  free(text);
  TENSA_TRY(opencl_check(device, result, "load a kernel"));
  const char *options = device->has_exact_division
                            ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                            : "-cl-std=CL1.2 -w";
  result = clBuildProgram(*out, 1, &device->id, options, NULL, NULL);
  if (result == CL_SUCCESS) return TENSA_OK;
  tensa_status status = report_build_failure(device, *out, result);
  clReleaseProgram(*out);
  return status;
}

static tensa_status find_program(opencl_device *device, const kernel_source *source,
                                 cached_program **out) {
  unsigned char key[sizeof source->traits + sizeof source->code->steps];
  size_t step_bytes = source->code ? (size_t)source->code->count * sizeof(program_step) : 0;
  size_t key_size = sizeof source->traits + step_bytes, hash = 0;
  memcpy(key, &source->traits, sizeof source->traits);
  if (source->code) memcpy(key + sizeof source->traits, source->code->steps, step_bytes);
  for (size_t at = 0; at < key_size; at++) hash = hash * 31 + key[at];

  cached_program **bucket = &device->programs[hash % PROGRAM_BUCKETS];
  for (*out = *bucket; *out; *out = (*out)->next)
    if ((*out)->key_size == key_size && memcmp((*out)->key, key, key_size) == 0) return TENSA_OK;

  cached_program *entry = calloc(1, sizeof *entry + key_size);
  if (!entry) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
  tensa_status status = build(device, source, &entry->program);
  if (status != TENSA_OK) {
    free(entry);
    return status;
  }
  memcpy(entry->key, key, key_size);
  entry->key_size = key_size;
  entry->next = *bucket;
  *out = *bucket = entry;
  return TENSA_OK;
}

static tensa_status find_kernel(opencl_device *device, cached_program *entry, const char *name,
                                cached_kernel **out) {
  cached_kernel *slot = *out = entry->kernels;
  for (; slot->name; *out = ++slot)
    if (strcmp(slot->name, name) == 0) return TENSA_OK;
  cl_int result = CL_SUCCESS;
  slot->kernel = clCreateKernel(entry->program, name, &result);
  TENSA_TRY(opencl_check(device, result, "create a kernel"));
  slot->name = name;
  slot->largest_group = 1;
  clGetKernelWorkGroupInfo(slot->kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                           sizeof slot->largest_group, &slot->largest_group, NULL);
  return TENSA_OK;
}

static tensa_status launch_locked(opencl_device *device, const kernel_source *source,
                                  const kernel_call *call) {
  cached_program *entry = NULL;
  cached_kernel *found = NULL;
  TENSA_TRY(find_program(device, source, &entry));
  TENSA_TRY(find_kernel(device, entry, call->name, &found));
  const int64_t *items = call->items, *group = call->group;
  int64_t line[3] = {call->ungrouped.items}, any_group[2] = {0};
  if (group[0] * group[1] > (int64_t)found->largest_group) {
    TENSA_TRY(find_kernel(device, entry, call->ungrouped.name, &found));
    items = line;
    group = any_group;
  }
  for (int i = 0; i < call->count; i++) {
    cl_int result = clSetKernelArg(found->kernel, (cl_uint)i, call->arguments[i].size,
                                   call->arguments[i].value);
    TENSA_TRY(opencl_check(device, result, "take a kernel's arguments"));
  }
  int64_t width = group[0] ? group[0] : smaller(GROUP_SIZE, (int64_t)found->largest_group);
  size_t local[3] = {(size_t)width, (size_t)larger(group[1], 1), 1}, global[3];
  for (int i = 0; i < 3; i++)
    global[i] = (size_t)round_up_to(larger(items[i], 1), (int64_t)local[i]);
  cl_int result =
      clEnqueueNDRangeKernel(device->queue, found->kernel, 3, NULL, global, local, 0, NULL, NULL);
  if (result == CL_SUCCESS && ++device->launches % LAUNCHES_BETWEEN_WAITS == 0)
    result = clFinish(device->queue);
  return opencl_check(device, result, "run a kernel");
}

static tensa_status launch(opencl_device *device, const kernel_source *source,
                           const kernel_call *call) {
  pthread_mutex_lock(&device->mutex);
  tensa_status status = launch_locked(device, source, call);
  pthread_mutex_unlock(&device->mutex);
  return status;
}

// A device need only take 1 KB of arguments, which the layout of a dozen operands fills.
static tensa_status launch_with_layout_buffer(opencl_device *device, kernel_source source,
                                              kernel_call call) {
  cl_int result = CL_SUCCESS;
  cl_mem layout = clCreateBuffer(device->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                 call.arguments[0].size, (void *)call.arguments[0].value, &result);
  TENSA_TRY(opencl_check(device, result, "receive a layout"));
  source.traits.has_layout_buffer = true;
  call.arguments[0].value = &layout;
  call.arguments[0].size = sizeof(cl_mem);
  tensa_status status = launch(device, &source, &call);
  clReleaseMemObject(layout); // the queued kernel keeps it alive
  return status;
}

tensa_status opencl_launch(opencl_device *device, const kernel_source *source,
                           const kernel_call *call) {
  TENSA_TRY(opencl_prepare(device));
  int64_t bytes = 0;
  for (int i = 0; i < call->count; i++)
    bytes += round_up_to((int64_t)call->arguments[i].size, sizeof(cl_ulong));
  if (source->traits.operand_count > 0 && (size_t)bytes > device->argument_bytes)
    return launch_with_layout_buffer(device, *source, *call);
  return launch(device, source, call);
}

static bool needs_wide_indices(const strided_loop *loop) {
  int64_t highest = tensa_element_count(&loop->shape);
  for (int i = 0; i < loop->count; i++) {
    const loop_operand *operand = &loop->operands[i];
    offset_span span = layout_span(&loop->shape, operand->strides, operand->offset);
    highest = larger(highest, larger(span.highest, -span.lowest));
  }
  return highest > NARROW_INDEX_LIMIT;
}

void call_pass_layout(kernel_call *call, kernel_source *source, const strided_loop *loop,
                      layout_argument *layout) {
  int64_t words[sizeof layout->wide / sizeof *layout->wide];
  int ndim = loop->shape.ndim;
  size_t count = 0;
  words[count++] = ndim;
  for (int axis = 0; axis < TENSA_MAX_RANK; axis++)
    words[count++] = axis < ndim ? loop->shape.size[ndim - 1 - axis] : 1;
  for (int i = 0; i < loop->count; i++) {
    words[count++] = loop->operands[i].offset;
    for (int axis = 0; axis < TENSA_MAX_RANK; axis++)
      words[count++] = axis < ndim ? loop->operands[i].strides[ndim - 1 - axis] : 0;
  }
  bool is_wide = needs_wide_indices(loop);
  for (size_t at = 0; at < count; at++) {
    if (is_wide)
      layout->wide[at] = words[at];
    else
      layout->narrow[at] = (int32_t)words[at];
  }
  source->traits.has_wide_indices = is_wide;
  source->traits.operand_count = (uint8_t)loop->count;
  call_pass(call, layout, count * (is_wide ? sizeof(int64_t) : sizeof(int32_t)));
}
