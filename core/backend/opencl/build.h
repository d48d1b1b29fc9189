// From text to a built program, by way of the disk cache.
#ifndef TENSA_BACKEND_OPENCL_BUILD_H
#define TENSA_BACKEND_OPENCL_BUILD_H

#include "backend/opencl/device.h"

tensa_status build_program(const opencl_device *device, const char *text, cl_program *out);

#endif
