// The OpenCL calls that need a device's resources, failing as a driver that has run out would.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdatomic.h>

#include "rig.h"

// RTLD_NEXT would not find the loader, which comes in privately with a Lua module.
#define DRIVER(name, ...)                                                                          \
  ({                                                                                               \
    static __typeof__(name) *real;                                                                 \
    bool before = may_refuse_c_library;                                                            \
    may_refuse_c_library = false;                                                                  \
    if (!real) real = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name);                            \
    __auto_type answer = real(__VA_ARGS__);                                                        \
    may_refuse_c_library = before;                                                                 \
    answer;                                                                                        \
  })

// For the calls that return a status, and for those that return an object.
#define DO(failure, ...) (should_refuse(DEVICE_WORK, 0) ? (failure) : DRIVER(__VA_ARGS__))
#define MAKE(...)                                                                                  \
  (should_refuse(DEVICE_WORK, 0) ? refuse(status, CL_OUT_OF_HOST_MEMORY) : DRIVER(__VA_ARGS__))

static atomic_llong buffer_count;

int rig_device_buffers(lua_State *L) {
  lua_pushinteger(L, buffer_count);
  return 1;
}

static void *refuse(cl_int *status, cl_int failure) {
  if (status) *status = failure;
  return NULL;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
EXPORTED cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *from,
                               cl_int *status) {
  if (should_refuse(DEVICE_WORK, bytes)) return refuse(status, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  cl_mem buffer = DRIVER(clCreateBuffer, context, flags, bytes, from, status);
  if (buffer) buffer_count++;
  return buffer;
}

EXPORTED cl_int clReleaseMemObject(cl_mem buffer) {
  buffer_count--;
  return DRIVER(clReleaseMemObject, buffer);
}

EXPORTED cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                                    const cl_device_id *devices,
                                    void(CL_CALLBACK *notify)(const char *, const void *, size_t,
                                                              void *),
                                    void *data, cl_int *status) {
  return MAKE(clCreateContext, properties, count, devices, notify, data, status);
}

EXPORTED cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                               cl_command_queue_properties properties,
                                               cl_int *status) {
  return MAKE(clCreateCommandQueue, context, device, properties, status);
}

EXPORTED cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                              const size_t *lengths, cl_int *status) {
  return MAKE(clCreateProgramWithSource, context, count, texts, lengths, status);
}

EXPORTED cl_program clCreateProgramWithBinary(cl_context context, cl_uint count,
                                              const cl_device_id *devices, const size_t *lengths,
                                              const unsigned char **binaries, cl_int *statuses,
                                              cl_int *status) {
  return MAKE(clCreateProgramWithBinary, context, count, devices, lengths, binaries, statuses,
              status);
}

EXPORTED cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                               const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                               void *data) {
  return DO(CL_OUT_OF_HOST_MEMORY, clBuildProgram, program, count, devices, options, notify, data);
}

EXPORTED cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status) {
  return MAKE(clCreateKernel, program, name, status);
}

EXPORTED cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  return DO(CL_OUT_OF_RESOURCES, clSetKernelArg, kernel, index, size, value);
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                                       const size_t *offset, const size_t *global,
                                       const size_t *local, cl_uint count, const cl_event *waits,
                                       cl_event *event) {
  return DO(CL_MEM_OBJECT_ALLOCATION_FAILURE, clEnqueueNDRangeKernel, queue, kernel, rank, offset,
            global, local, count, waits, event);
}

EXPORTED cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                    size_t offset, size_t bytes, void *to, cl_uint count,
                                    const cl_event *waits, cl_event *event) {
  return DO(CL_OUT_OF_RESOURCES, clEnqueueReadBuffer, queue, buffer, blocks, offset, bytes, to,
            count, waits, event);
}

EXPORTED cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                     size_t offset, size_t bytes, const void *from, cl_uint count,
                                     const cl_event *waits, cl_event *event) {
  return DO(CL_MEM_OBJECT_ALLOCATION_FAILURE, clEnqueueWriteBuffer, queue, buffer, blocks, offset,
            bytes, from, count, waits, event);
}

EXPORTED cl_int clFinish(cl_command_queue queue) {
  return DO(CL_OUT_OF_RESOURCES, clFinish, queue);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
