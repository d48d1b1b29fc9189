#include "backend/opencl/programs.h"

#include <stdlib.h>
#include <string.h>

#include "backend/opencl/build.h"
#include "backend/opencl/hash.h"
#include "backend/opencl/render.h"

enum { KERNELS_PER_PROGRAM = 4 };

typedef struct cached_program {
  struct cached_program *next;
  cl_program program;
  built_kernel kernels[KERNELS_PER_PROGRAM];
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

tensa_status find_kernel(opencl_device *device, const kernel_source *source, const char *name,
                         const built_kernel **out) {
  cached_program *entry = NULL;
  TENSA_TRY(find_program(device, source, &entry));
  built_kernel *slot = entry->kernels;
  while (slot->name && strcmp(slot->name, name) != 0) slot++;
  *out = slot;
  if (slot->name) return TENSA_OK;

  cl_int result = CL_SUCCESS;
  cl_kernel kernel = clCreateKernel(entry->program, name, &result);
  TENSA_TRY(opencl_check(device, result, "create a kernel"));
  size_t largest_group = 0;
  result = clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                    sizeof largest_group, &largest_group, NULL);
  if (result == CL_SUCCESS)
    *slot = (built_kernel){name, kernel, (int64_t)largest_group};
  else
    clReleaseKernel(kernel);
  return opencl_check(device, result, "describe a kernel");
}
