// Preloaded in front of the OpenCL loader, this changes the real driver as the words in MOCK_DRIVER
// say, and holds the caller to the limits that it then reports.
//
//   cpu, gpu            the kind of device: a CPU with a tiny cache, or a GPU with its own memory
//                       that counts groups in 16 bits
//   cramped             small work-groups and little local memory
//   old, no-compiler    a device that cannot be used
//   upgraded            another version of the driver
//   unloads             prints that, from an exit handler that each kernel run adds
//   trace               prints each program made, each kernel run, and each wait
//   clSomeCall          that call fails; with `once`, only the first time
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
// RTLD_NEXT would not find the loader, which comes in privately with a Lua module.
#define REAL(name) ((__typeof__(name) *)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

enum { CRAMPED_GROUP = 12, CRAMPED_WIDTH = 6, CRAMPED_LOCAL_BYTES = 4096 };

static bool is_mocked(const char *word) {
  const char *words = getenv("MOCK_DRIVER");
  return words && strstr(words, word);
}

static bool fails(const char *call, cl_int *result) {
  static bool has_failed;
  if (!is_mocked(call) || (has_failed && is_mocked("once"))) return false;
  if (result) *result = CL_OUT_OF_RESOURCES;
  has_failed = true;
  return true;
}

static void trace(const char *event) {
  if (is_mocked("trace")) puts(event);
}

static void unload(void) { puts("unloads"); }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's names are long

static void change_answer(cl_device_info name, void *value) {
  if (name == CL_DEVICE_TYPE && is_mocked("cpu")) *(cl_device_type *)value = CL_DEVICE_TYPE_CPU;
  if (name == CL_DEVICE_GLOBAL_MEM_CACHE_SIZE && is_mocked("cpu")) *(cl_ulong *)value = 4096;
  if (name == CL_DEVICE_TYPE && is_mocked("gpu")) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
  if (name == CL_DEVICE_HOST_UNIFIED_MEMORY && is_mocked("gpu")) *(cl_bool *)value = CL_FALSE;
  if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES && is_mocked("cramped"))
    *(size_t *)value = CRAMPED_WIDTH;
  if (name == CL_DEVICE_LOCAL_MEM_SIZE && is_mocked("cramped"))
    *(cl_ulong *)value = CRAMPED_LOCAL_BYTES;
  if (name == CL_DEVICE_VERSION && is_mocked("old"))
    memcpy(value, "OpenCL 1.1 ", sizeof "OpenCL 1.1 ");
  if (name == CL_DEVICE_COMPILER_AVAILABLE && is_mocked("no-compiler"))
    *(cl_bool *)value = CL_FALSE;
  if (name == CL_DRIVER_VERSION && is_mocked("upgraded")) *(char *)value = '!';
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                                size_t *used) {
  if (fails(__func__, NULL)) return CL_OUT_OF_RESOURCES;
  cl_int result = REAL(clGetDeviceInfo)(device, name, size, value, used);
  if (result == CL_SUCCESS && value) change_answer(name, value);
  return result;
}

EXPORTED cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                         cl_kernel_work_group_info name, size_t size, void *value,
                                         size_t *used) {
  if (fails(__func__, NULL)) return CL_OUT_OF_RESOURCES;
  cl_int result = REAL(clGetKernelWorkGroupInfo)(kernel, device, name, size, value, used);
  if (name == CL_KERNEL_WORK_GROUP_SIZE && is_mocked("cramped")) *(size_t *)value = CRAMPED_GROUP;
  return result;
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                       const size_t *offset, const size_t *global,
                                       const size_t *local, cl_uint waits, const cl_event *events,
                                       cl_event *event) {
  if (fails(__func__, NULL)) return CL_OUT_OF_RESOURCES;
  for (cl_uint i = 0; i < dimensions && is_mocked("gpu"); i++)
    if (global[i] / local[i] > UINT16_MAX) return CL_INVALID_GLOBAL_WORK_SIZE;
  if (is_mocked("cramped")) {
    cl_ulong bytes = 0;
    clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    if (bytes > CRAMPED_LOCAL_BYTES) return CL_OUT_OF_RESOURCES;
    if (local[0] > CRAMPED_WIDTH) return CL_INVALID_WORK_ITEM_SIZE;
    if (local[0] * local[1] > CRAMPED_GROUP) return CL_INVALID_WORK_GROUP_SIZE;
  }
  char name[64] = "";
  REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  trace(name);
  if (is_mocked("unloads")) atexit(unload);
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits,
                                      events, event);
}

EXPORTED cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                              const size_t *lengths, cl_int *result) {
  if (fails(__func__, result)) return NULL;
  trace("source");
  return REAL(clCreateProgramWithSource)(context, count, texts, lengths, result);
}

EXPORTED cl_program clCreateProgramWithBinary(cl_context context, cl_uint count,
                                              const cl_device_id *devices, const size_t *lengths,
                                              const unsigned char **binaries, cl_int *statuses,
                                              cl_int *result) {
  trace("binary");
  if (fails(__func__, result)) return NULL;
  return REAL(clCreateProgramWithBinary)(context, count, devices, lengths, binaries, statuses,
                                         result);
}

EXPORTED cl_int clFinish(cl_command_queue queue) {
  if (fails(__func__, NULL)) return CL_OUT_OF_RESOURCES;
  trace("finish");
  return REAL(clFinish)(queue);
}

// The other calls only fail, or pass their arguments on.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses
#define ACTION(name, parameters, arguments)                                                        \
  EXPORTED cl_int name parameters {                                                                \
    return fails(#name, NULL) ? CL_OUT_OF_RESOURCES : REAL(name) arguments;                        \
  }
#define MAKER(Type, name, parameters, arguments)                                                   \
  EXPORTED Type name parameters { return fails(#name, result) ? NULL : REAL(name) arguments; }
// NOLINTEND(bugprone-macro-parentheses)

typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *build_callback)(cl_program, void *);

ACTION(clGetPlatformIDs, (cl_uint a, cl_platform_id *b, cl_uint *c), (a, b, c))
ACTION(clGetDeviceIDs, (cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id *d, cl_uint *e),
       (a, b, c, d, e))
ACTION(clBuildProgram,
       (cl_program a, cl_uint b, const cl_device_id *c, const char *d, build_callback e, void *f),
       (a, b, c, d, e, f))
ACTION(clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d))
ACTION(clFlush, (cl_command_queue a), (a))
ACTION(clWaitForEvents, (cl_uint a, const cl_event *b), (a, b))
ACTION(clEnqueueMigrateMemObjects,
       (cl_command_queue a, cl_uint b, const cl_mem *c, cl_mem_migration_flags d, cl_uint e,
        const cl_event *f, cl_event *g),
       (a, b, c, d, e, f, g))
ACTION(clEnqueueReadBuffer,
       (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, void *f, cl_uint g,
        const cl_event *h, cl_event *i),
       (a, b, c, d, e, f, g, h, i))
ACTION(clEnqueueWriteBuffer,
       (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, const void *f, cl_uint g,
        const cl_event *h, cl_event *i),
       (a, b, c, d, e, f, g, h, i))
MAKER(cl_context, clCreateContext,
      (const cl_context_properties *a, cl_uint b, const cl_device_id *c, context_callback d,
       void *e, cl_int *result),
      (a, b, c, d, e, result))
MAKER(cl_command_queue, clCreateCommandQueue,
      (cl_context a, cl_device_id b, cl_command_queue_properties c, cl_int *result),
      (a, b, c, result))
MAKER(cl_mem, clCreateBuffer, (cl_context a, cl_mem_flags b, size_t c, void *d, cl_int *result),
      (a, b, c, d, result))
MAKER(cl_kernel, clCreateKernel, (cl_program a, const char *b, cl_int *result), (a, b, result))
MAKER(void *, clEnqueueMapBuffer,
      (cl_command_queue a, cl_mem b, cl_bool c, cl_map_flags d, size_t e, size_t f, cl_uint g,
       const cl_event *h, cl_event *i, cl_int *result),
      (a, b, c, d, e, f, g, h, i, result))

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
