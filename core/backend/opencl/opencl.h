// What the rest of the core needs from the OpenCL backend.
#ifndef TENSA_BACKEND_OPENCL_OPENCL_H
#define TENSA_BACKEND_OPENCL_OPENCL_H

#include "tensa/device.h"

// From 0; NULL past the last one. The first call loads the drivers.
tensa_device *opencl_device_at(int position);

// The first GPU, else the first device. With none, the error says what to install.
tensa_status opencl_default_device(tensa_device **out);

tensa_status opencl_synchronize_all(void);

#endif
