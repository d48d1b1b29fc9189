// Conversions between float64 and float32. A device that lacks float64 or float32 subnormals gets
// core/backend/opencl/kernels/soft_casts.cl instead.

static inline double widen_float32(float value) { return value; }
static inline float narrow_float32(double value) { return (float)value; }

// Rounds to odd, as narrow.inc explains.
static inline float odd_float_from_double(double value) {
  float nearest = (float)value;
  uint32_t toward_zero = as_uint(nearest) - (fabs((double)nearest) > fabs(value));
  return as_float(toward_zero | ((double)nearest != value));
}
