// Finding devices by name or position.
#include <stdio.h>
#include <string.h>

#include "backend/backend.h"
#include "backend/opencl/opencl.h"

tensa_device *tensa_device_at(int position) {
  return position == 0 ? tensa_cpu() : opencl_device_at(position - 1);
}

static tensa_status reject_id(const char *id) {
  char ids[512] = "cpu, opencl";
  for (int position = 0; opencl_device_at(position); position++) {
    size_t length = strlen(ids);
    snprintf(ids + length, sizeof ids - length, ", %s", opencl_device_at(position)->id);
  }
  return TENSA_REJECT("unknown device \"%.64s\"; the devices are %s", id, ids);
}

tensa_status tensa_device_named(const char *id, tensa_device **out) {
  *out = tensa_cpu();
  if (strcmp(id, "cpu") == 0) return TENSA_OK;
  if (strncmp(id, "opencl", strlen("opencl")) != 0)
    return TENSA_REJECT("unknown device \"%.64s\"; the devices are cpu, opencl and opencl:N", id);
  TENSA_TRY(opencl_default_device(out));
  if (strcmp(id, "opencl") == 0) return TENSA_OK;
  for (int position = 0; (*out = opencl_device_at(position)); position++)
    if (strcmp(id, (*out)->id) == 0) return TENSA_OK;
  return reject_id(id);
}

const char *tensa_device_id(const tensa_device *device) { return device->id; }
const char *tensa_device_name(const tensa_device *device) { return device->name; }
const tensa_device_facts *tensa_describe_device(const tensa_device *device) {
  return &device->facts;
}

tensa_status tensa_synchronize(tensa_device *device) {
  return device->backend->synchronize(device);
}
tensa_status tensa_synchronize_all(void) { return opencl_synchronize_all(); }

tensa_status check_same_device(const tensa_device *a, const tensa_device *b) {
  if (a == b) return TENSA_OK;
  return TENSA_REJECT("the operands are on different devices, %s and %s; move one with to()", a->id,
                      b->id);
}
