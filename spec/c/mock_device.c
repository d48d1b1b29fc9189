// Preloaded in front of the OpenCL loader, this makes the real device pass for another kind.
// MOCK_DEVICE holds any of the words gpu, no-fp64, no-subnormals, inexact-division, small-arguments
// and show-builds.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
// RTLD_NEXT would not find the loader, which comes in privately with a Lua module.
#define REAL(name) ((__typeof__(name) *)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

enum { LEAST_ARGUMENT_BYTES = 1024 }; // that the standard allows

static bool is_mocked(const char *word) {
  const char *words = getenv("MOCK_DEVICE");
  return words && strstr(words, word);
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                                size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret) {
  cl_int result = REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                        param_value_size_ret);
  if (result != CL_SUCCESS || !param_value) return result;
  cl_bitfield *flags = param_value;
  if (param_name == CL_DEVICE_TYPE && is_mocked("gpu")) *flags = CL_DEVICE_TYPE_GPU;
  if (param_name == CL_DEVICE_DOUBLE_FP_CONFIG && is_mocked("no-fp64")) *flags = 0;
  if (param_name == CL_DEVICE_SINGLE_FP_CONFIG && is_mocked("no-subnormals"))
    *flags &= ~(cl_bitfield)CL_FP_DENORM;
  if (param_name == CL_DEVICE_SINGLE_FP_CONFIG && is_mocked("inexact-division"))
    *flags &= ~(cl_bitfield)CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  if (param_name == CL_DEVICE_MAX_PARAMETER_SIZE && is_mocked("small-arguments"))
    *(size_t *)param_value = LEAST_ARGUMENT_BYTES;
  return result;
}

EXPORTED cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size,
                               const void *arg_value) {
  static size_t total;
  total = (arg_index == 0 ? 0 : total) + arg_size;
  if (total > LEAST_ARGUMENT_BYTES && is_mocked("small-arguments")) return CL_OUT_OF_RESOURCES;
  return REAL(clSetKernelArg)(kernel, arg_index, arg_size, arg_value);
}

// The compiler also behaves as that device's would.
EXPORTED cl_int clBuildProgram(cl_program program, cl_uint num_devices,
                               const cl_device_id *device_list, const char *options,
                               void(CL_CALLBACK *pfn_notify)(cl_program, void *), void *user_data) {
  if (is_mocked("show-builds")) puts("build");
  if (is_mocked("inexact-division") && strstr(options, "-cl-fp32-correctly-rounded"))
    return CL_INVALID_BUILD_OPTIONS;
  char extended[1024];
  snprintf(extended, sizeof extended, "%s%s", options,
           is_mocked("no-subnormals") ? " -cl-denorms-are-zero" : "");
  return REAL(clBuildProgram)(program, num_devices, device_list, extended, pfn_notify, user_data);
}

EXPORTED cl_program clCreateProgramWithSource(cl_context context, cl_uint count,
                                              const char **strings, const size_t *lengths,
                                              cl_int *errcode_ret) {
  const char *without_double[] = {"#define double no_such_type\n", strings[0]};
  if (is_mocked("no-fp64") && count == 1 && !lengths)
    return REAL(clCreateProgramWithSource)(context, 2, without_double, NULL, errcode_ret);
  return REAL(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
}
