// Asking a driver for a binary can make it compile again, which a program that is needed only once
// would never repay. So the first process to build one leaves an empty entry, the second stores the
// binary, and later ones load it.
#include "backend/opencl/build.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend/opencl/disk_cache.h"

static const char *options_for(const opencl_device *device) {
  return device->has_exact_division ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                                    : "-cl-std=CL1.2 -w";
}

// All that a binary depends on, or NULL.
static char *make_key(const opencl_device *device, const char *text) {
  char platform[1024] = "", version[1024] = "", driver[1024] = "", *key = NULL;
  if (clGetPlatformInfo(device->platform, CL_PLATFORM_VERSION, sizeof platform, platform, NULL) ||
      clGetDeviceInfo(device->id, CL_DEVICE_VERSION, sizeof version, version, NULL) ||
      clGetDeviceInfo(device->id, CL_DRIVER_VERSION, sizeof driver, driver, NULL))
    return NULL;
  int length = asprintf(&key, "%s\n%s\n%s\n%s\nsubnormals %d\n%s\n%s", platform, device->base.name,
                        version, driver, device->has_subnormals, options_for(device), text);
  return length < 0 ? NULL : key;
}

static tensa_status report_failure(const opencl_device *device, cl_program program, cl_int result) {
  size_t size = 0;
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (log) clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  tensa_status status = opencl_check(device, result, "build a kernel");
  if (log && *log) tensa_set_error("%s\n%s", tensa_last_error(), log);
  free(log);
  return status;
}

static tensa_status build_from_text(const opencl_device *device, const char *text,
                                    cl_program *out) {
  cl_int result = CL_SUCCESS;
  *out = clCreateProgramWithSource(device->context, 1, &text, NULL, &result);
  TENSA_TRY(opencl_check(device, result, "load a kernel"));
  result = clBuildProgram(*out, 1, &device->id, options_for(device), NULL, NULL);
  if (result == CL_SUCCESS) return TENSA_OK;
  tensa_status status = report_failure(device, *out, result);
  clReleaseProgram(*out);
  return status;
}

// NULL if the driver refuses it.
static cl_program build_from_binary(const opencl_device *device, const cache_value *binary) {
  const unsigned char *bytes = binary->bytes;
  cl_program program =
      clCreateProgramWithBinary(device->context, 1, &device->id, &binary->size, &bytes, NULL, NULL);
  if (!program) return NULL;
  if (clBuildProgram(program, 1, &device->id, options_for(device), NULL, NULL) == CL_SUCCESS)
    return program;
  clReleaseProgram(program);
  return NULL;
}

static void store_binary(const char *key, cl_program program) {
  cache_value binary = {0};
  if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof binary.size, &binary.size, NULL))
    return;
  binary.bytes = calloc(binary.size, 1);
  if (binary.bytes && clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary.bytes,
                                       (void *)&binary.bytes, NULL) == CL_SUCCESS)
    disk_cache_store(key, &binary);
  free(binary.bytes);
}

tensa_status build_program(const opencl_device *device, const char *text, cl_program *out) {
  char *key = make_key(device, text);
  cache_value binary = {0};
  bool is_known = key && disk_cache_load(key, &binary);
  *out = binary.size > 0 ? build_from_binary(device, &binary) : NULL;
  free(binary.bytes);
  tensa_status status = TENSA_OK;
  if (!*out) {
    status = build_from_text(device, text, out);
    // Writing the empty entry again shows whether a binary could be kept, before paying for one.
    if (status == TENSA_OK && key && disk_cache_store(key, &(cache_value){0}) && is_known)
      store_binary(key, *out);
  }
  free(key);
  return status;
}
