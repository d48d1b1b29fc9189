// Asking a driver what its device can do.
#ifndef TENSA_BACKEND_OPENCL_PROPERTIES_H
#define TENSA_BACKEND_OPENCL_PROPERTIES_H

#include "backend/opencl/device.h"

// Given `id`, fills in the name, the features, the limits and any defect.
void describe_device(opencl_device *device);

#endif
