// NumPy's .npy format: a signature, a version, a Python dict that describes one array, its data.
#ifndef TENSA_FORMATS_NPY_H
#define TENSA_FORMATS_NPY_H

#include "formats/stored.h"

// Parses the dict alone, which need not end with a zero byte.
tensa_status npy_parse_header(const char *text, size_t length, stored_tensor *out);

// Leaves the source at the data, having checked that the data is exactly what remains.
tensa_status npy_read_header(byte_source *source, int64_t max_header_bytes, stored_tensor *out);

typedef struct {
  char bytes[512];
  int length;
} npy_header;

// Everything before the row-major, little-endian data.
tensa_status npy_format_header(const stored_tensor *stored, npy_header *out);

#endif
