// What a device says about itself.
#include "mock.h"

enum { MOST_DEVICES = 8 };

// Whether the word is among those for this device. Devices count in the order of first mention.
static bool has(cl_device_id device, const char *word) {
  static cl_device_id seen[MOST_DEVICES];
  const char *words = getenv("MOCK_DRIVER");
  if (!words || !strchr(words, '|')) return is_mocked(word);
  int position = 0;
  for (; seen[position] && seen[position] != device; position++) words = strchr(words, '|') + 1;
  seen[position] = device;
  const char *found = strstr(words, word);
  return found && found < words + strcspn(words, "|");
}

static void change_kind(cl_device_id device, cl_device_info name, void *value) {
  bool is_gpu = has(device, "gpu") || has(device, "integrated");
  if (name == CL_DEVICE_TYPE && has(device, "cpu")) *(cl_device_type *)value = CL_DEVICE_TYPE_CPU;
  if (name == CL_DEVICE_TYPE && is_gpu) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
  if (name == CL_DEVICE_HOST_UNIFIED_MEMORY && is_gpu)
    *(cl_bool *)value = has(device, "integrated");
  if (name == CL_DEVICE_GLOBAL_MEM_CACHE_SIZE && has(device, "cpu")) *(cl_ulong *)value = 4096;
}

static void change_floats(cl_device_id device, cl_device_info name, cl_device_fp_config *flags) {
  if (name == CL_DEVICE_DOUBLE_FP_CONFIG && has(device, "no-fp64")) *flags = 0;
  if (name == CL_DEVICE_SINGLE_FP_CONFIG && has(device, "no-subnormals"))
    *flags &= ~(cl_device_fp_config)CL_FP_DENORM;
  if (name == CL_DEVICE_SINGLE_FP_CONFIG && has(device, "inexact-division"))
    *flags &= ~(cl_device_fp_config)CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
}

static void change_limits(cl_device_id device, cl_device_info name, void *value) {
  if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES && has(device, "cramped"))
    *(size_t *)value = CRAMPED_WIDTH;
  if (name == CL_DEVICE_LOCAL_MEM_SIZE && has(device, "cramped"))
    *(cl_ulong *)value = CRAMPED_LOCAL_BYTES;
  if (name == CL_DEVICE_MAX_PARAMETER_SIZE && has(device, "small-arguments"))
    *(size_t *)value = SMALL_ARGUMENTS;
  if (name == CL_DEVICE_GLOBAL_MEM_SIZE && has(device, "small-memory"))
    *(cl_ulong *)value = 1000000000;
}

static void change_driver(cl_device_id device, cl_device_info name, void *value) {
  if (name == CL_DEVICE_VERSION && has(device, "old"))
    memcpy(value, "OpenCL 1.1 ", sizeof "OpenCL 1.1 ");
  if (name == CL_DEVICE_COMPILER_AVAILABLE && has(device, "no-compiler"))
    *(cl_bool *)value = CL_FALSE;
  if (name == CL_DRIVER_VERSION && has(device, "upgraded")) *(char *)value = '!';
  if (name == CL_DRIVER_VERSION && has(device, "rusticl-22"))
    memcpy(value, "22.3.6", sizeof "22.3.6");
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's names are long

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                                size_t *used) {
  if (fails(__func__, NULL)) return CL_OUT_OF_RESOURCES;
  cl_int result = REAL(clGetDeviceInfo)(device, name, size, value, used);
  if (result != CL_SUCCESS || !value) return result;
  change_kind(device, name, value);
  change_floats(device, name, value);
  change_limits(device, name, value);
  change_driver(device, name, value);
  return result;
}

EXPORTED cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size,
                                  void *value, size_t *used) {
  cl_int result = REAL(clGetPlatformInfo)(platform, name, size, value, used);
  if (name == CL_PLATFORM_NAME && value && is_mocked("rusticl-22"))
    snprintf(value, size, "rusticl");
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

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
