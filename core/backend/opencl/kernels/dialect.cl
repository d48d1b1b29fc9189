// Lets OpenCL C compile core/formulas, as core/formulas/dialect.h lets C.

// A fused multiply-add would round once where the CPU rounds twice.
#pragma OPENCL FP_CONTRACT OFF
#ifdef HAS_FLOAT64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define float64_t double
#define complex128_t double2
#define as_float64_t as_double
#else
// Only their bits, which soft_float64.cl works on.
#define float64_t ulong
#define complex128_t ulong2
#define as_float64_t as_ulong
#endif

// Macros, because some drivers already have these types.
#define uint8_t uchar
#define uint16_t ushort
#define uint32_t uint
#define uint64_t ulong
#define int32_t int
#define int64_t long

#define F(name) SUFFIXED(name, DTYPE)
#define SUFFIXED(name, suffix) PASTED(name, suffix)
#define PASTED(name, suffix) name##_##suffix

// A float64 quotient or root is always correctly rounded, and still is after rounding to float32.
#if defined(HAS_FLOAT64) && !defined(HAS_EXACT_DIVISION)
#define EXACT(value) ((double)(value))
#else
#define EXACT(value) (value)
#endif
