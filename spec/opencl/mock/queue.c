// Launching kernels, and waiting for them.
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <unistd.h>

#include "mock.h"

enum { LAG_MICROSECONDS = 200000 };

static _Atomic(cl_event) gate; // what the queue is held back by, or NULL

static void open_gate(void) {
  cl_event event = atomic_exchange(&gate, NULL);
  if (!event) return;
  REAL(clSetUserEventStatus)(event, CL_COMPLETE);
  REAL(clReleaseEvent)(event);
}

static void *open_gate_later(void *unused) {
  usleep(LAG_MICROSECONDS);
  open_gate();
  return unused;
}

static void close_gate(cl_command_queue queue) {
  cl_context context = NULL;
  REAL(clGetCommandQueueInfo)(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
  cl_event event = REAL(clCreateUserEvent)(context, NULL);
  REAL(clEnqueueBarrierWithWaitList)(queue, 1, &event, NULL);
  gate = event;
  pthread_t opener;
  if (is_mocked("lags") && pthread_create(&opener, NULL, open_gate_later, NULL) == 0)
    pthread_detach(opener);
}

static cl_int check_sizes(cl_kernel kernel, cl_uint dimensions, const size_t *global,
                          const size_t *local) {
  for (cl_uint i = 0; i < dimensions && is_mocked("gpu"); i++)
    if (global[i] / local[i] > UINT16_MAX) return CL_INVALID_GLOBAL_WORK_SIZE;
  if (!is_mocked("cramped")) return CL_SUCCESS;
  cl_ulong bytes = 0;
  clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
  if (bytes > CRAMPED_LOCAL_BYTES) return CL_OUT_OF_RESOURCES;
  if (local[0] > CRAMPED_WIDTH) return CL_INVALID_WORK_ITEM_SIZE;
  return local[0] * local[1] > CRAMPED_GROUP ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
}

static void unload(void) { puts("unloads"); }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's names are long

EXPORTED cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  static size_t total;
  if (fails(__func__, NULL)) return CL_OUT_OF_RESOURCES;
  total = (index == 0 ? 0 : total) + size;
  if (total > SMALL_ARGUMENTS && is_mocked("small-arguments")) return CL_OUT_OF_RESOURCES;
  return REAL(clSetKernelArg)(kernel, index, size, value);
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                       const size_t *offset, const size_t *global,
                                       const size_t *local, cl_uint waits, const cl_event *events,
                                       cl_event *event) {
  if (fails(__func__, NULL)) return CL_OUT_OF_RESOURCES;
  cl_int result = check_sizes(kernel, dimensions, global, local);
  if (result != CL_SUCCESS) return result;
  char name[64] = "";
  REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  trace(name);
  if (is_mocked("unloads")) atexit(unload);
  if (!gate && (is_mocked("stalls") || is_mocked("lags"))) close_gate(queue);
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits,
                                      events, event);
}

EXPORTED cl_int clFlush(cl_command_queue queue) {
  if (fails(__func__, NULL)) return CL_OUT_OF_RESOURCES;
  if (is_mocked("starts")) puts("starts");
  return REAL(clFlush)(queue);
}

EXPORTED cl_int clFinish(cl_command_queue queue) {
  if (fails(__func__, NULL)) return CL_OUT_OF_RESOURCES;
  trace("finish");
  open_gate();
  return REAL(clFinish)(queue);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
