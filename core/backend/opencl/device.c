// Finding OpenCL devices, and opening them.
#include "backend/opencl/device.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend/opencl/opencl.h"
#include "base/integers.h"

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

static opencl_device *devices;
static atomic_int device_count;
static bool is_forked_child;

static void note_fork(void) { is_forked_child = true; }

// Work that is still queued would crash once the driver's own exit handlers have run.
static void finish_at_exit(void) { opencl_synchronize_all(); }

static cl_ulong query_number(cl_device_id id, cl_device_info name) {
  cl_ulong value = 0; // narrower answers fill its low bytes
  clGetDeviceInfo(id, name, sizeof value, &value, NULL);
  return value;
}

static void describe_device(opencl_device *device, cl_platform_id platform, cl_device_id id) {
  char name[1024] = "";
  clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
  snprintf(device->base.name, sizeof device->base.name, "%.*s", (int)sizeof device->base.name - 1,
           name);
  snprintf(device->base.id, sizeof device->base.id, "opencl:%d", (int)(device - devices) + 1);
  device->base.backend = &opencl_backend;
  device->base.memory.cache_limit =
      storage_cache_limit((int64_t)query_number(id, CL_DEVICE_GLOBAL_MEM_SIZE));
  cl_ulong float32 = query_number(id, CL_DEVICE_SINGLE_FP_CONFIG);
  device->platform = platform;
  device->id = id;
  device->is_gpu = query_number(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
  device->has_float64 = query_number(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
  device->has_subnormals = float32 & CL_FP_DENORM;
  device->has_exact_division = float32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  device->largest_buffer = (int64_t)query_number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  device->argument_bytes = query_number(id, CL_DEVICE_MAX_PARAMETER_SIZE);
  pthread_mutex_init(&device->mutex, NULL);
}

// A platform that fails to answer is skipped, so that one broken driver does not hide the others.
static void find_devices(void) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint platform_count = 0;
  if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) return;
  devices = calloc(MAX_DEVICES, sizeof *devices);
  int count = 0;
  for (int p = 0; devices && p < smaller(platform_count, MAX_PLATFORMS); p++) {
    cl_device_id ids[MAX_DEVICES];
    cl_uint found = 0;
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &found) != CL_SUCCESS)
      continue;
    for (cl_uint d = 0; d < found && count < MAX_DEVICES; d++)
      describe_device(&devices[count++], platforms[p], ids[d]);
  }
  device_count = count;
  pthread_atfork(NULL, NULL, note_fork);
  atexit(finish_at_exit);
}

tensa_device *opencl_device_at(int position) {
  static pthread_once_t found = PTHREAD_ONCE_INIT;
  pthread_once(&found, find_devices);
  return position >= 0 && position < device_count ? &devices[position].base : NULL;
}

tensa_status opencl_default_device(tensa_device **out) {
  *out = opencl_device_at(0);
  if (!*out)
    return TENSA_FAIL(TENSA_DEVICE_ERROR,
                      "no OpenCL device was found; install your GPU's OpenCL driver, or the "
                      "package pocl-opencl-icd to run OpenCL on the CPU");
  for (int position = device_count - 1; position >= 0; position--)
    if (devices[position].is_gpu) *out = &devices[position].base;
  return TENSA_OK;
}

tensa_status opencl_synchronize_all(void) {
  for (int position = 0; position < device_count && !is_forked_child; position++) {
    opencl_device *device = &devices[position];
    pthread_mutex_lock(&device->mutex);
    bool is_open = device->queue != NULL;
    pthread_mutex_unlock(&device->mutex);
    if (is_open) TENSA_TRY(tensa_synchronize(&device->base));
  }
  return TENSA_OK;
}

tensa_status opencl_check(const opencl_device *device, cl_int result, const char *action) {
  if (result == CL_SUCCESS) return TENSA_OK;
  if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY)
    return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory on %s to %s", device->base.id, action);
  return TENSA_FAIL(TENSA_DEVICE_ERROR, "%s (%s) failed to %s: OpenCL error %d", device->base.id,
                    device->base.name, action, result);
}

tensa_status opencl_prepare(opencl_device *device) {
  if (is_forked_child)
    return TENSA_FAIL(
        TENSA_DEVICE_ERROR,
        "OpenCL cannot be used in a process that was forked after OpenCL had started");
  cl_int result = CL_SUCCESS;
  pthread_mutex_lock(&device->mutex);
  if (!device->context) {
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)device->platform, 0};
    device->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &result);
  }
  if (device->context && !device->queue)
    device->queue = clCreateCommandQueue(device->context, device->id, 0, &result);
  pthread_mutex_unlock(&device->mutex);
  return opencl_check(device, result, "start");
}
