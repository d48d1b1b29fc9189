// Preloaded in front of the OpenCL loader, this library changes the real driver as the words in
// MOCK_DRIVER say, and holds the caller to the limits that it then reports. With several devices, a
// `|` separates the words for each.
//
//   cpu, gpu            the kind of device: a CPU with a tiny cache, or a GPU with its own memory
//                       that counts groups in 16 bits
//   integrated          a GPU that shares the host's memory
//   no-fp64, no-subnormals, inexact-division
//                       what the device lacks, and its compiler with it
//   hides-flushing      it flushes subnormals, but says that it has them
//   cramped             small work-groups and little local memory
//   small-arguments     the least room for a kernel's arguments that the standard allows
//   small-memory        1 GB of memory
//   old, no-compiler, rusticl-22
//                       a device that cannot be used
//   upgraded            another version of the driver
//   stalls, lags        kernels start only at the next clFinish, or after a moment
//   unloads             prints that, from an exit handler that each kernel run adds
//   trace               prints each program made, each kernel run, and each wait
//   starts              prints that, at each clFlush
//   clSomeCall          that call fails; with `once`, only the first time
//
// If MOCK_PROGRAMS names a folder, the text of each program is saved there.
#ifndef TENSA_SPEC_OPENCL_MOCK_H
#define TENSA_SPEC_OPENCL_MOCK_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
// RTLD_NEXT would not find the loader, which comes in privately with a Lua module.
#define REAL(name) ((__typeof__(name) *)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

enum { CRAMPED_GROUP = 12, CRAMPED_WIDTH = 6, CRAMPED_LOCAL_BYTES = 4096, SMALL_ARGUMENTS = 1024 };

static inline bool is_mocked(const char *word) {
  const char *words = getenv("MOCK_DRIVER");
  return words && strstr(words, word);
}

static inline void trace(const char *event) {
  if (is_mocked("trace")) puts(event);
}

// Whether this call is to fail. If so, it sets `result`, where that is given.
bool fails(const char *call, cl_int *result);

#endif
