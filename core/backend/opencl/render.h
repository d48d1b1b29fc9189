// Writes the OpenCL C text of a program.
#ifndef TENSA_BACKEND_OPENCL_RENDER_H
#define TENSA_BACKEND_OPENCL_RENDER_H

#include "backend/opencl/programs.h"

// Fails, with the reason, if the device lacks the float64 that it needs. The caller frees `out`.
tensa_status render_program(const opencl_device *device, const kernel_source *source, char **out);

#endif
