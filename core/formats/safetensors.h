// The safetensors format: a header's length, a JSON header, then every tensor's data without gaps.
#ifndef TENSA_FORMATS_SAFETENSORS_H
#define TENSA_FORMATS_SAFETENSORS_H

#include <jansson.h>

#include "formats/stored.h"

typedef struct {
  const char *name;
  stored_tensor stored;
  json_t *foreign;    // the header's fields in place of `stored`, if no tensor could hold them
  int64_t begin, end; // from the start of the data
} safetensors_entry;

typedef struct {
  json_t *header;             // owns the names and the metadata
  json_t *metadata;           // an object of strings, or NULL
  safetensors_entry *entries; // in the order of their data
  size_t count;
} safetensors_layout;

// Parses the JSON, and checks that its tensors cover exactly `data_bytes`. The layout must be
// zeroed before, and released afterwards whatever the status.
tensa_status safetensors_parse(const char *text, size_t length, int64_t data_bytes,
                               safetensors_layout *out);

// The same from the start of a file. Leaves the source at the data.
tensa_status safetensors_read(byte_source *source, int64_t max_header_bytes,
                              safetensors_layout *out);

void safetensors_release(safetensors_layout *layout);

// Rejects a foreign entry with the reason why it is one.
tensa_status safetensors_check_native(const safetensors_entry *entry);

// The dtype as a header spells it.
tensa_status safetensors_dtype_code(tensa_dtype dtype, const char **out);

#endif
