// Matrix products through CLBlast, where it is installed. It is not needed to build tensa.
#include <dlfcn.h>

#include "backend/opencl/overlap.h"

// From CLBlast's C API, whose values are CBLAS's.
enum { ROW_MAJOR = 101, AS_STORED = 111, TRANSPOSED = 112 };

// For smaller matrices, a call per matrix costs more than the plain kernel does for all of them.
static const double SMALLEST_PRODUCT = 64.0 * 64 * 64;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define GEMM(Scalar)                                                                               \
  cl_int (*)(int, int, int, size_t, size_t, size_t, Scalar, cl_mem, size_t, size_t, cl_mem,        \
             size_t, size_t, Scalar, cl_mem, size_t, size_t, cl_command_queue *, cl_event *)
// NOLINTEND(bugprone-macro-parentheses)

static void *gemm_of[TENSA_DTYPE_COUNT];

static void load_clblast(void) {
  void *library = dlopen("libclblast.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) return;
  gemm_of[TENSA_FLOAT32] = dlsym(library, "CLBlastSgemm");
  gemm_of[TENSA_FLOAT64] = dlsym(library, "CLBlastDgemm");
  gemm_of[TENSA_COMPLEX64] = dlsym(library, "CLBlastCgemm");
  gemm_of[TENSA_COMPLEX128] = dlsym(library, "CLBlastZgemm");
}

// `at` holds the offsets of out, left and right.
#define CALL_GEMM(Scalar, one, zero)                                                               \
  ((GEMM(Scalar))gemm)(ROW_MAJOR, left_form, right_form, rows, columns, depth, one, left, at[1],   \
                       left_leading, right, at[2], right_leading, zero, out, at[0], columns,       \
                       &device->queue, NULL)

static cl_int multiply_one(opencl_device *device, const matrix_product *product, const size_t *at) {
  const loop_operand *operands = product->batches.operands;
  cl_mem out = operands[0].storage->memory, left = operands[1].storage->memory,
         right = operands[2].storage->memory;
  size_t rows = (size_t)product->rows, columns = (size_t)product->columns,
         depth = (size_t)product->depth;
  size_t left_leading = (size_t)product->left.leading,
         right_leading = (size_t)product->right.leading;
  int left_form = product->left.transposed ? TRANSPOSED : AS_STORED;
  int right_form = product->right.transposed ? TRANSPOSED : AS_STORED;
  void *gemm = gemm_of[operands[0].dtype];
  switch (operands[0].dtype) {
    case TENSA_FLOAT32: return CALL_GEMM(cl_float, 1, 0);
    case TENSA_FLOAT64: return CALL_GEMM(cl_double, 1, 0);
    case TENSA_COMPLEX64: return CALL_GEMM(cl_float2, ((cl_float2){{1, 0}}), ((cl_float2){{0, 0}}));
    default: return CALL_GEMM(cl_double2, ((cl_double2){{1, 0}}), ((cl_double2){{0, 0}}));
  }
}

static cl_int multiply_all(opencl_device *device, const matrix_product *product) {
  const strided_loop *batches = &product->batches;
  const tensa_storage *output = batches->operands[0].storage;
  // CLBlast may multiply the old output by zero, which would keep a stale NaN.
  cl_int result = clEnqueueFillBuffer(device->queue, output->memory, &(cl_uint){0}, sizeof(cl_uint),
                                      0, (size_t)output->bytes, 0, NULL, NULL);
  for (int64_t batch = 0; batch < tensa_element_count(&batches->shape) && result == CL_SUCCESS;
       batch++) {
    size_t at[3];
    for (int i = 0; i < 3; i++) {
      int64_t offset = batches->operands[i].offset, rest = batch;
      for (int axis = batches->shape.ndim - 1; axis >= 0; rest /= batches->shape.size[axis--])
        offset += rest % batches->shape.size[axis] * batches->operands[i].strides[axis];
      at[i] = (size_t)offset;
    }
    result = multiply_one(device, product, at);
  }
  return result;
}

static cl_int note_operands(opencl_device *device, const strided_loop *batches) {
  cl_event done = NULL;
  cl_int result = clEnqueueMarkerWithWaitList(device->queue, 0, NULL, &done);
  if (result != CL_SUCCESS) return result;
  for (int i = 0; i < batches->count; i++) note_use(device, batches->operands[i].storage, done);
  return clReleaseEvent(done);
}

// CLBlast's kernels index with int.
static bool fits_clblast(const strided_loop *batches) {
  for (int i = 0; i < batches->count; i++)
    if (batches->operands[i].storage->bytes / tensa_dtypes[batches->operands[i].dtype].size >
        INT32_MAX)
      return false;
  return true;
}

tensa_status opencl_multiply_matrices(tensa_device *base, const matrix_product *product,
                                      bool *done) {
  opencl_device *device = as_opencl(base);
  tensa_dtype dtype = product->batches.operands[0].dtype;
  // A device that lacks a feature is left to the plain kernel, which makes up for it or says so.
  bool is_capable =
      tensa_dtypes[dtype].part == TENSA_FLOAT64 ? device->has_float64 : device->has_subnormals;
  double work = (double)product->rows * (double)product->columns * (double)product->depth;
  if (!is_capable || work < SMALLEST_PRODUCT || !fits_clblast(&product->batches)) return TENSA_OK;
  static pthread_once_t loaded = PTHREAD_ONCE_INIT;
  pthread_once(&loaded, load_clblast);
  if (!gemm_of[dtype]) return TENSA_OK;
  TENSA_TRY(opencl_prepare(device));
  pthread_mutex_lock(&device->mutex);
  cl_int result = multiply_all(device, product);
  if (result == CL_SUCCESS) result = note_operands(device, &product->batches);
  if (result != CL_SUCCESS) clFinish(device->queue); // no transfer would wait for what was queued
  pthread_mutex_unlock(&device->mutex);
  *done = true;
  return opencl_check(device, result, "multiply matrices with CLBlast");
}
