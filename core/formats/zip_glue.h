// What reading and writing through libzip share.
#ifndef TENSA_FORMATS_ZIP_GLUE_H
#define TENSA_FORMATS_ZIP_GLUE_H

#include <stdint.h>
#include <zip.h>

#include "tensa/status.h"

// A source's answer to ZIP_SOURCE_STAT.
static inline zip_int64_t report_size(zip_stat_t *facts, int64_t bytes) {
  zip_stat_init(facts);
  facts->valid = ZIP_STAT_SIZE;
  facts->size = (zip_uint64_t)bytes;
  return sizeof *facts;
}

static inline tensa_status status_of_zip(const zip_error_t *error) {
  return zip_error_code_zip(error) == ZIP_ER_MEMORY ? TENSA_NO_MEMORY : TENSA_FILE_ERROR;
}

#endif
