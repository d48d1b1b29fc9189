// What the rest of the core needs from the OpenCL backend.
#ifndef TENSA_BACKEND_OPENCL_OPENCL_H
#define TENSA_BACKEND_OPENCL_OPENCL_H

#include "tensa/tensor.h"

// From 0; NULL past the last one. The first call loads the drivers.
tensa_device *opencl_device_at(int position);

// The most capable, a discrete GPU before an integrated one. With none, the error says what to
// install.
tensa_status opencl_default_device(tensa_device **out);

tensa_status opencl_synchronize_all(void);

// Copies storage to other storage of the same size and device, and waits.
tensa_status opencl_driver_copy(const tensa_storage *target, const tensa_storage *source);

#endif
