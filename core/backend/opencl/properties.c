#include "backend/opencl/properties.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_TEXT = 16 << 10, MOST_DIMENSIONS = 16 };

static void query(opencl_device *device, cl_device_info name, void *value, size_t size) {
  if (clGetDeviceInfo(device->id, name, size, value, NULL) != CL_SUCCESS)
    device->base.facts.defect = "its driver fails to describe it";
}

// Also for bit fields.
static int64_t query_long(opencl_device *device, cl_device_info name) {
  cl_ulong value = 0;
  query(device, name, &value, sizeof value);
  return (int64_t)value;
}

static bool query_bool(opencl_device *device, cl_device_info name) {
  cl_bool value = CL_FALSE;
  query(device, name, &value, sizeof value);
  return value;
}

static bool text_has(opencl_device *device, cl_device_info name, const char *fragment) {
  char text[LONGEST_TEXT] = "";
  query(device, name, text, sizeof text - 1);
  return strstr(text, fragment);
}

// Its compiler crashes on a kernel that takes a struct by value.
static bool is_early_rusticl(opencl_device *device) {
  char platform[256] = "", version[256] = "";
  clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof platform - 1, platform, NULL);
  query(device, CL_DRIVER_VERSION, version, sizeof version - 1);
  return strcmp(platform, "rusticl") == 0 && strncmp(version, "22.", strlen("22.")) == 0;
}

// The standard makes each of these optional, at least for embedded devices.
static const char *find_defect(opencl_device *device) {
  if (text_has(device, CL_DEVICE_VERSION, "OpenCL 1.0 ") ||
      text_has(device, CL_DEVICE_VERSION, "OpenCL 1.1 "))
    return "it is older than OpenCL 1.2";
  if (!query_bool(device, CL_DEVICE_AVAILABLE)) return "it is not available";
  if (!query_bool(device, CL_DEVICE_COMPILER_AVAILABLE)) return "it has no compiler";
  if (query_bool(device, CL_DEVICE_ENDIAN_LITTLE) != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__))
    return "its byte order is not the host's";
  if (text_has(device, CL_DEVICE_PROFILE, "EMBEDDED_PROFILE") &&
      !text_has(device, CL_DEVICE_EXTENSIONS, "cles_khr_int64"))
    return "it has no 64-bit integers";
  int64_t ieee = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
  if ((query_long(device, CL_DEVICE_SINGLE_FP_CONFIG) & ieee) != ieee)
    return "its float32 lacks rounding to nearest, infinity or NaN";
  if (is_early_rusticl(device))
    return "the Rusticl of Mesa 22 crashes on tensa's kernels; upgrade to Mesa 25";
  return NULL;
}

static void query_features(opencl_device *device) {
  int64_t type = query_long(device, CL_DEVICE_TYPE);
  int64_t float32 = query_long(device, CL_DEVICE_SINGLE_FP_CONFIG);
  device->is_gpu = type & CL_DEVICE_TYPE_GPU;
  device->has_lanes = device->is_gpu || !(type & CL_DEVICE_TYPE_CPU);
  device->shares_host_memory = query_bool(device, CL_DEVICE_HOST_UNIFIED_MEMORY);
  device->has_subnormals = float32 & CL_FP_DENORM;
  device->has_exact_division = float32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  // Some drivers refuse the question when the answer is no.
  cl_device_fp_config float64 = 0;
  clGetDeviceInfo(device->id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof float64, &float64, NULL);
  device->has_float64 = float64 != 0;
}

static void publish_features(opencl_device *device) {
  tensa_device_facts *facts = &device->base.facts;
  const char *gpu = device->shares_host_memory ? "integrated GPU" : "discrete GPU";
  facts->kind = device->is_gpu ? gpu : device->has_lanes ? "accelerator" : "CPU";
  facts->lacks_float64 = !device->has_float64;
  facts->lacks_subnormals = !device->has_subnormals;
  facts->lacks_exact_division = !device->has_exact_division;
}

static void query_limits(opencl_device *device) {
  size_t argument_bytes = 0, group[MOST_DIMENSIONS] = {0};
  query(device, CL_DEVICE_MAX_PARAMETER_SIZE, &argument_bytes, sizeof argument_bytes);
  query(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, group, sizeof group);
  device->argument_bytes = (int64_t)argument_bytes;
  for (int i = 0; i < 2; i++) device->largest_group[i] = (int64_t)group[i];
  device->largest_buffer = query_long(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  device->cache_bytes = query_long(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  device->local_bytes = query_long(device, CL_DEVICE_LOCAL_MEM_SIZE);
  device->base.facts.memory = query_long(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  device->base.memory.cache_limit = storage_cache_limit(device->base.facts.memory);
}

void describe_device(opencl_device *device) {
  char name[1024] = "";
  query(device, CL_DEVICE_NAME, name, sizeof name - 1);
  snprintf(device->base.name, sizeof device->base.name, "%.*s", (int)sizeof device->base.name - 1,
           name);
  query_features(device);
  publish_features(device);
  query_limits(device);
  const char *defect = find_defect(device);
  if (!device->base.facts.defect) device->base.facts.defect = defect;
}
