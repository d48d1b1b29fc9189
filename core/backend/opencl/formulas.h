// Gives a program the formulas that it calls, with stand-ins for whatever its device lacks.
#ifndef TENSA_BACKEND_OPENCL_FORMULAS_H
#define TENSA_BACKEND_OPENCL_FORMULAS_H

#include <stdio.h>

#include "backend/opencl/programs.h"

// In OpenCL C, given kernels/dialect.cl.
const char *type_name(tensa_dtype dtype);

// Fails for what has no stand-in: some float64 and all complex128 arithmetic, on a device without.
tensa_status check_formulas(const opencl_device *device, const kernel_source *source);

void write_formulas(FILE *text, const opencl_device *device, const kernel_source *source);

// Writes text that is in terms of T and F() for one dtype.
void write_template(FILE *text, tensa_dtype dtype, const char *template);

// Writes the function or the cast that a step applies to its arguments.
void write_function(FILE *text, const opencl_device *device, const program *code,
                    const program_step *step);

#endif
