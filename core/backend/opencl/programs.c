#include "backend/opencl/programs.h"

#include <stdlib.h>
#include <string.h>

#include "backend/opencl/build.h"
#include "backend/opencl/hash.h"
#include "backend/opencl/render.h"

typedef struct cached_program {
  struct cached_program *next;
  cl_program program;
  built_kernel *kernels;
  kernel_traits traits;
  size_t step_bytes;
  program_step steps[];
} cached_program;

static tensa_status build(opencl_device *device, const kernel_source *source, cl_program *out) {
  char *text = NULL;
  TENSA_TRY(render_program(device, source, &text));
  tensa_status status = build_program(device, text, out);
  free(text);
  return status;
}

static tensa_status find_program(opencl_device *device, const kernel_source *source,
                                 cached_program **out) {
  const void *steps = source->code ? (const void *)source->code->steps : "";
  size_t step_bytes = source->code ? (size_t)source->code->count * sizeof(program_step) : 0;
  uint64_t hash = hash_bytes(steps, step_bytes) + source->traits.family;
  cached_program **bucket = &device->programs[hash % PROGRAM_BUCKETS];
  for (*out = *bucket; *out; *out = (*out)->next)
    if ((*out)->step_bytes == step_bytes && memcmp((*out)->steps, steps, step_bytes) == 0 &&
        memcmp(&(*out)->traits, &source->traits, sizeof source->traits) == 0)
      return TENSA_OK;

  cached_program *entry = calloc(1, sizeof *entry + step_bytes);
  if (!entry) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
  tensa_status status = build(device, source, &entry->program);
  if (status != TENSA_OK) {
    free(entry);
    return status;
  }
  entry->traits = source->traits;
  entry->step_bytes = step_bytes;
  memcpy(entry->steps, steps, step_bytes);
  entry->next = *bucket;
  *out = *bucket = entry;
  return TENSA_OK;
}

static tensa_status create_kernel(const opencl_device *device, cl_program built,
                                  built_kernel *out) {
  cl_int result = CL_SUCCESS;
  out->kernel = clCreateKernel(built, out->name, &result);
  TENSA_TRY(opencl_check(device, result, "create a kernel"));
  size_t largest_group = 0;
  result = clGetKernelWorkGroupInfo(out->kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                    sizeof largest_group, &largest_group, NULL);
  out->largest_group = (int64_t)largest_group;
  if (result != CL_SUCCESS) clReleaseKernel(out->kernel);
  return opencl_check(device, result, "describe a kernel");
}

tensa_status find_kernel(opencl_device *device, const kernel_source *source, const char *name,
                         const built_kernel **out) {
  cached_program *entry = NULL;
  TENSA_TRY(find_program(device, source, &entry));
  for (*out = entry->kernels; *out; *out = (*out)->next)
    if (strcmp((*out)->name, name) == 0) return TENSA_OK;

  built_kernel *made = malloc(sizeof *made);
  if (!made) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
  *made = (built_kernel){.next = entry->kernels, .name = name};
  tensa_status status = create_kernel(device, entry->program, made);
  if (status == TENSA_OK)
    *out = entry->kernels = made;
  else
    free(made);
  return status;
}
