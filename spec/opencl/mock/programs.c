// The compiler, which behaves as that of the imitated device would.
#include <limits.h>

#include "mock.h"

// Up to 4 ULP either way, which is the most that the standard allows a quotient or a root.
static const char ROUGH_ESTIMATES[] =
    "#define ESTIMATE(x) as_float(as_int(x) + as_int(x) % 9 - 4)\n";

// A compiler may work in float32 where a float64 root is only rounded to that. A GPU's is inexact.
static const char NARROWED_ROOTS[] = "float rough_root(float x) { return ESTIMATE(sqrt(x)); }\n"
                                     "#undef sqrt\n#define sqrt rough_root\n";

static void save(const char *text) {
  const char *folder = getenv("MOCK_PROGRAMS");
  if (!folder) return;
  size_t hash = 0;
  for (const char *at = text; *at; at++) hash = hash * 1000003 + (unsigned char)*at;
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%zx.cl", folder, hash);
  FILE *file = fopen(path, "w");
  if (!file || fputs(text, file) < 0 || fclose(file) != 0) abort();
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's names are long

EXPORTED cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                              const size_t *lengths, cl_int *result) {
  if (fails(__func__, result)) return NULL;
  trace("source");
  if (count != 1 || lengths) // CLBlast's
    return REAL(clCreateProgramWithSource)(context, count, texts, lengths, result);
  save(texts[0]);
  bool is_rough = is_mocked("inexact-division");
  const char *parts[] = {is_mocked("no-fp64") ? "#define double no_such_type\n" : " ",
                         is_rough ? ROUGH_ESTIMATES : " ",
                         is_rough && is_mocked("gpu") ? NARROWED_ROOTS : " ", texts[0]};
  return REAL(clCreateProgramWithSource)(context, 4, parts, NULL, result);
}

EXPORTED cl_program clCreateProgramWithBinary(cl_context context, cl_uint count,
                                              const cl_device_id *devices, const size_t *lengths,
                                              const unsigned char **binaries, cl_int *statuses,
                                              cl_int *result) {
  trace("binary");
  if (fails(__func__, result)) return NULL;
  return REAL(clCreateProgramWithBinary)(context, count, devices, lengths, binaries, statuses,
                                         result);
}

EXPORTED cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                               const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                               void *data) {
  if (fails(__func__, NULL)) return CL_OUT_OF_RESOURCES;
  if (is_mocked("inexact-division") && strstr(options, "-cl-fp32-correctly-rounded"))
    return CL_INVALID_BUILD_OPTIONS;
  bool flushes = is_mocked("no-subnormals") || is_mocked("hides-flushing");
  char extended[1024];
  snprintf(extended, sizeof extended, "%s%s", options, flushes ? " -cl-denorms-are-zero" : "");
  return REAL(clBuildProgram)(program, count, devices, extended, notify, data);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
