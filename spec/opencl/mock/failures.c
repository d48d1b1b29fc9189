// Calls that only fail, or pass their arguments on.
#include "mock.h"

bool fails(const char *call, cl_int *result) {
  static bool has_failed;
  if (!is_mocked(call) || (has_failed && is_mocked("once"))) return false;
  if (result) *result = CL_OUT_OF_RESOURCES;
  has_failed = true;
  return true;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's names are long
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses
#define ACTION(name, parameters, arguments)                                                        \
  EXPORTED cl_int name parameters {                                                                \
    return fails(#name, NULL) ? CL_OUT_OF_RESOURCES : REAL(name) arguments;                        \
  }
#define MAKER(Type, name, parameters, arguments)                                                   \
  EXPORTED Type name parameters { return fails(#name, result) ? NULL : REAL(name) arguments; }
// NOLINTEND(bugprone-macro-parentheses)

typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);

ACTION(clGetPlatformIDs, (cl_uint a, cl_platform_id *b, cl_uint *c), (a, b, c))
ACTION(clGetDeviceIDs, (cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id *d, cl_uint *e),
       (a, b, c, d, e))
ACTION(clWaitForEvents, (cl_uint a, const cl_event *b), (a, b))
ACTION(clEnqueueMarkerWithWaitList, (cl_command_queue a, cl_uint b, const cl_event *c, cl_event *d),
       (a, b, c, d))
ACTION(clEnqueueBarrierWithWaitList,
       (cl_command_queue a, cl_uint b, const cl_event *c, cl_event *d), (a, b, c, d))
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
