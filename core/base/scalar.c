// One value into or out of an element.
#include <inttypes.h>

#include "formulas/dialect.h"
#include "tensa/strings.h"

#include "formulas/narrow.inc"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "tensa needs a little-endian machine"
#endif

static tensa_status store_integer(tensa_scalar value, const tensa_dtype_traits *traits,
                                  void *element) {
  uint64_t bits = (uint64_t)value.integer;
  if (value.kind == TENSA_KIND_FLOAT) {
    double real = value.real;
    if (real != trunc(real))
      return TENSA_REJECT("%.14g is not a whole number, so it does not fit %s", real, traits->name);
    if (real < (double)traits->lowest || real >= ldexp(1.0, traits->precision))
      return TENSA_REJECT("%.14g does not fit %s", real, traits->name);
    bits = real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real;
  } else if (traits->size < 8 &&
             (value.integer < traits->lowest || value.integer > (int64_t)traits->highest)) {
    return TENSA_REJECT("%" PRId64 " does not fit %s", value.integer, traits->name);
  }
  memcpy(element, &bits, (size_t)traits->size);
  return TENSA_OK;
}

static float odd_float(tensa_scalar value) {
  if (value.kind >= TENSA_KIND_FLOAT) return odd_float_from_double(value.real);
  if (value.integer < 0) return -odd_float_from_integer(0 - (uint64_t)value.integer);
  return odd_float_from_integer((uint64_t)value.integer);
}

#define STORE_NARROW(id, name, storage, ...)                                                       \
  case TENSA_##id: *(storage *)element = narrow_##name(odd_float(value)); break;

static void store_float(tensa_scalar value, tensa_dtype dtype, void *element) {
  bool whole = value.kind < TENSA_KIND_FLOAT;
  switch (dtype) {
    TENSA_NARROW_FLOATS(STORE_NARROW)
    case TENSA_FLOAT32: *(float *)element = whole ? (float)value.integer : (float)value.real; break;
    default: *(double *)element = whole ? (double)value.integer : value.real;
  }
}

tensa_status tensa_scalar_store(tensa_scalar value, tensa_dtype dtype, void *element) {
  const tensa_dtype_traits *traits = &tensa_dtypes[dtype];
  if (value.kind == TENSA_KIND_STRING)
    return TENSA_REJECT("a string does not fit %s", traits->name);
  if (dtype == TENSA_STRING) return TENSA_REJECT("a number or a boolean does not fit string");
  if (value.kind == TENSA_KIND_COMPLEX && traits->kind != TENSA_KIND_COMPLEX)
    return TENSA_REJECT("a complex number does not fit %s", traits->name);
  if (traits->kind < TENSA_KIND_FLOAT) return store_integer(value, traits, element);
  store_float(value, traits->part, element);
  if (traits->kind == TENSA_KIND_COMPLEX)
    store_float(tensa_real(value.imag), traits->part, (char *)element + traits->size / 2);
  return TENSA_OK;
}

tensa_status tensa_scalar_fits(tensa_scalar value, tensa_dtype dtype) {
  double unused[2];
  if (value.kind == TENSA_KIND_STRING && dtype == TENSA_STRING) return TENSA_OK;
  return tensa_scalar_store(value, dtype, unused);
}

tensa_status tensa_check_unrounded(tensa_scalar value, tensa_dtype dtype) {
  const tensa_dtype_traits *traits = &tensa_dtypes[dtype];
  if (value.kind != TENSA_KIND_INTEGER || traits->largest == 0 || value.integer == 0)
    return TENSA_OK;
  uint64_t size = value.integer < 0 ? 0 - (uint64_t)value.integer : (uint64_t)value.integer;
  int digits = 64 - __builtin_clzll(size) - __builtin_ctzll(size);
  if (digits <= traits->precision) return TENSA_OK;
  if (digits > tensa_dtypes[TENSA_FLOAT64].precision)
    return TENSA_REJECT("%s would change the integer %" PRId64 ", which even float64 cannot hold; "
                        "keep it apart from floats, in int64",
                        traits->name, value.integer);
  return TENSA_REJECT("%s would change the integer %" PRId64 "; give a dtype, such as %s",
                      traits->name, value.integer,
                      traits->kind == TENSA_KIND_COMPLEX ? "complex128, with float64 parts"
                                                         : "float64");
}

#define LOAD_NARROW(id, name, storage, ...)                                                        \
  case TENSA_##id: return widen_##name(*(const storage *)element);

static double load_float(tensa_dtype dtype, const void *element) {
  switch (dtype) {
    TENSA_NARROW_FLOATS(LOAD_NARROW)
    case TENSA_FLOAT32: return *(const float *)element;
    default: return *(const double *)element;
  }
}

static int64_t load_integer(tensa_dtype dtype, const void *element) {
  switch (tensa_dtypes[dtype].computed) {
    case TENSA_UINT8: return *(const uint8_t *)element;
    case TENSA_INT8: return *(const int8_t *)element;
    case TENSA_UINT16: return *(const uint16_t *)element;
    case TENSA_INT16: return *(const int16_t *)element;
    case TENSA_UINT32: return *(const uint32_t *)element;
    case TENSA_INT32: return *(const int32_t *)element;
    default: return *(const int64_t *)element;
  }
}

tensa_scalar tensa_scalar_load(tensa_dtype dtype, const void *element) {
  const tensa_dtype_traits *traits = &tensa_dtypes[dtype];
  if (dtype == TENSA_STRING)
    return tensa_string_scalar(tensa_string_bytes(element), tensa_string_length(element));
  tensa_scalar value = {.kind = traits->kind};
  if (traits->kind < TENSA_KIND_FLOAT)
    value.integer = load_integer(dtype, element);
  else
    value.real = load_float(traits->part, element);
  if (traits->kind == TENSA_KIND_COMPLEX)
    value.imag = load_float(traits->part, (const char *)element + traits->size / 2);
  return value;
}
