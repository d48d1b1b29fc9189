// The two primitives of the float type T that OpenCL lets a device round wrongly. Such a device
// gets core/backend/opencl/kernels/soft_division.cl instead.

static inline T F(divide)(T a, T b) { return (T)(EXACT(a) / b); }
static inline T F(square_root)(T a) { return (T)sqrt(EXACT(a)); }
