// Where tensors live. Devices last as long as the process and may be used from any thread.
#ifndef TENSA_DEVICE_H
#define TENSA_DEVICE_H

#include <stdbool.h>
#include <stdint.h>

#include "tensa/status.h"

#pragma GCC visibility push(default)

typedef struct tensa_device tensa_device;

tensa_device *tensa_cpu(void);

// Takes "cpu", "opencl" or "opencl:N". OpenCL drivers are loaded on first use.
tensa_status tensa_device_named(const char *id, tensa_device **out);

// Position 0 is the CPU, then come the OpenCL devices; NULL past the last one.
tensa_device *tensa_device_at(int position);

const char *tensa_device_id(const tensa_device *device);
const char *tensa_device_name(const tensa_device *device);

typedef struct {
  const char *kind;   // "CPU", "integrated GPU", "discrete GPU" or "accelerator"
  const char *defect; // why it cannot be used, or NULL
  int64_t memory;     // in bytes
  bool lacks_float64;
  bool lacks_subnormals, lacks_exact_division; // of float32; kernels make up for both
} tensa_device_facts;

const tensa_device_facts *tensa_describe_device(const tensa_device *device);

tensa_status tensa_synchronize(tensa_device *device);

// Waits for every device that has been used, and loads no driver.
tensa_status tensa_synchronize_all(void);

typedef struct {
  int64_t live, peak, cached;
} tensa_memory_usage;

tensa_memory_usage tensa_memory(tensa_device *device);

// Gives the device's cached buffers, and what malloc has spare, back to the system.
void tensa_release_memory(tensa_device *device);

// Bytes held by tensors on all devices; cheap enough to poll for every new tensor.
int64_t tensa_live_bytes(void);

enum { TENSA_MAX_THREADS = 1024 };

int tensa_thread_count(void);
tensa_status tensa_set_thread_count(int64_t count);

// Calls task(context, i) for each i below `count`, on the thread pool if that is free.
typedef void tensa_task(void *context, int64_t index);
void tensa_parallel_for(int64_t count, tensa_task *task, void *context);

#pragma GCC visibility pop
#endif
