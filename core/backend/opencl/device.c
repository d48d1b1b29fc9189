// Finding OpenCL devices, and opening them.
#include "backend/opencl/device.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend/opencl/opencl.h"
#include "backend/opencl/properties.h"
#include "base/integers.h"

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

static opencl_device devices[MAX_DEVICES];
static atomic_int device_count;
static bool is_forked_child;
static char driver_trouble[256]; // about the last driver that offered no device

static void note_fork(void) { is_forked_child = true; }

// Work that is still queued would crash once the driver's own exit handlers have run.
static void finish_at_exit(void) { opencl_synchronize_all(); }

#ifdef __GLIBC__
// What C++ destroys thread-local objects with. `library` is any address in the caller's library.
int at_thread_exit(void (*function)(void *), void *argument,
                   void *library) __asm__("__cxa_thread_atexit_impl");

static void finish_at_thread_exit(void *unused) {
  (void)unused;
  finish_at_exit();
}
#endif

// A driver's compiler adds exit handlers as it works, and the newest run first, so `atexit` alone
// is too late. Only the exiting thread's own destructors come before them all.
static void finish_before_thread_exits(void) {
#ifdef __GLIBC__
  static _Thread_local bool is_arranged;
  if (!is_arranged) is_arranged = at_thread_exit(finish_at_thread_exit, NULL, devices) == 0;
#endif
}

// A platform that fails to answer is skipped, so that one broken driver does not hide the others.
static int add_devices(cl_platform_id platform, int count) {
  cl_device_id ids[MAX_DEVICES];
  cl_uint found = 0;
  cl_int result = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &found);
  if (result != CL_SUCCESS) {
    char name[128] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    snprintf(driver_trouble, sizeof driver_trouble,
             ". The driver \"%s\" offers none (OpenCL error %d); some need a writable cache folder",
             name, result);
    return count;
  }
  for (cl_uint d = 0; d < found && count < MAX_DEVICES; d++) {
    opencl_device *device = &devices[count++];
    snprintf(device->base.id, sizeof device->base.id, "opencl:%d", count);
    opencl_set_backend(device);
    device->platform = platform;
    device->id = ids[d];
    pthread_mutex_init(&device->mutex, NULL);
    pthread_mutex_init(&device->ring.mutex, NULL);
    pthread_mutex_init(&device->side_ring.mutex, NULL);
    describe_device(device);
  }
  return count;
}

static void find_devices(void) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint platform_count = 0;
  if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) return;
  int count = 0;
  for (int p = 0; p < smaller(platform_count, MAX_PLATFORMS); p++)
    count = add_devices(platforms[p], count);
  device_count = count;
  pthread_atfork(NULL, NULL, note_fork);
  atexit(finish_at_exit);
}

tensa_device *opencl_device_at(int position) {
  static pthread_once_t found = PTHREAD_ONCE_INIT;
  pthread_once(&found, find_devices);
  return position >= 0 && position < device_count ? &devices[position].base : NULL;
}

enum { MERITS = 5 };

// The weightiest first.
static void list_merits(const opencl_device *device, int64_t merits[MERITS]) {
  merits[0] = !device->base.facts.defect;
  merits[1] = device->is_gpu;
  merits[2] = device->is_gpu && !device->shares_host_memory;
  merits[3] = device->has_float64 + device->has_subnormals + device->has_exact_division;
  merits[4] = device->base.facts.memory;
}

static bool is_more_capable(const opencl_device *device, const opencl_device *rival) {
  int64_t ours[MERITS], theirs[MERITS];
  list_merits(device, ours);
  list_merits(rival, theirs);
  for (int i = 0; i < MERITS; i++)
    if (ours[i] != theirs[i]) return ours[i] > theirs[i];
  return false;
}

tensa_status opencl_default_device(tensa_device **out) {
  *out = opencl_device_at(0);
  if (!*out)
    return TENSA_FAIL(TENSA_DEVICE_ERROR,
                      "no OpenCL device was found; install your GPU's OpenCL driver, or the "
                      "package pocl-opencl-icd to run OpenCL on the CPU%s",
                      driver_trouble);
  for (int position = 1; position < device_count; position++)
    if (is_more_capable(&devices[position], as_opencl(*out))) *out = &devices[position].base;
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
  if (device->base.facts.defect)
    return TENSA_FAIL(TENSA_DEVICE_ERROR, "%s (%s) cannot be used: %s", device->base.id,
                      device->base.name, device->base.facts.defect);
  finish_before_thread_exits();
  cl_int result = CL_SUCCESS;
  pthread_mutex_lock(&device->mutex);
  if (!device->context) {
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)device->platform, 0};
    device->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &result);
  }
  if (device->context && !device->queue)
    device->queue = clCreateCommandQueue(device->context, device->id, 0, &result);
  if (device->queue && !device->side_queue)
    device->side_queue = clCreateCommandQueue(device->context, device->id, 0, &result);
  pthread_mutex_unlock(&device->mutex);
  return opencl_check(device, result, "start");
}

cl_int opencl_await(cl_event *event) {
  if (!*event) return CL_SUCCESS;
  cl_int result = clWaitForEvents(1, event);
  clReleaseEvent(*event);
  *event = NULL;
  return result;
}
