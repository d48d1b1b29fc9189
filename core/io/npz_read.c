#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#include "base/integers.h"
#include "io/npz.h"

enum {
  BEST_DEFLATE_RATIO = 1032,
  READ_STEP = 1 << 20, // so that the checksum is taken while the bytes are in the cache
};

static tensa_status zip_failure(zip_error_t *error) {
  return TENSA_FAIL(zip_error_code_zip(error) == ZIP_ER_MEMORY ? TENSA_NO_MEMORY : TENSA_FILE_ERROR,
                    "cannot read the zip archive: %s", zip_error_strerror(error));
}

tensa_status npz_open(npz_archive *archive, int descriptor, int64_t file_bytes,
                      int64_t max_header_bytes) {
  *archive = (npz_archive){NULL, file_bytes, max_header_bytes};
  int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0), code = 0;
  if (copy < 0) return TENSA_FAIL(TENSA_FILE_ERROR, "cannot read: %s", strerror(errno));
  archive->zip = zip_fdopen(copy, 0, &code);
  if (archive->zip) return TENSA_OK;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  close(copy);
  tensa_status status =
      code == ZIP_ER_NOZIP
          ? TENSA_FAIL(TENSA_FILE_ERROR, "truncated or not a .npz file: it has no zip directory")
          : zip_failure(&error);
  zip_error_fini(&error);
  return status;
}

void npz_close(npz_archive *archive) {
  if (archive->zip) zip_discard(archive->zip);
  archive->zip = NULL;
}

int64_t npz_member_count(const npz_archive *archive) {
  return zip_get_num_entries(archive->zip, 0);
}

tensa_status npz_member_name(const npz_archive *archive, int64_t member, const char **out) {
  *out = zip_get_name(archive->zip, (zip_uint64_t)member, 0);
  return *out ? TENSA_OK : zip_failure(zip_get_error(archive->zip));
}

// The directory's word on a member's size is believed only if the file could hold that much.
static tensa_status measure_member(const npz_archive *archive, int64_t member, int64_t *out) {
  zip_stat_t facts;
  if (zip_stat_index(archive->zip, (zip_uint64_t)member, 0, &facts) != 0)
    return zip_failure(zip_get_error(archive->zip));
  if (facts.comp_method != ZIP_CM_STORE && facts.comp_method != ZIP_CM_DEFLATE)
    return TENSA_FAIL(TENSA_FILE_ERROR, "zip method %d is not supported, only stored and deflated",
                      facts.comp_method);
  uint64_t ratio = facts.comp_method == ZIP_CM_STORE ? 1 : BEST_DEFLATE_RATIO;
  if (facts.comp_size > (uint64_t)archive->file_bytes || facts.size / ratio > facts.comp_size)
    return TENSA_FAIL(TENSA_FILE_ERROR,
                      "damaged: the zip directory claims %" PRIu64 " bytes, more than is stored",
                      facts.size);
  *out = (int64_t)facts.size;
  return TENSA_OK;
}

static tensa_status read_member(const byte_source *source, void *bytes, int64_t length) {
  for (int64_t done = 0; done < length;) {
    zip_int64_t count = zip_fread(source->context, (char *)bytes + done,
                                  (zip_uint64_t)smaller(length - done, READ_STEP));
    if (count < 0) return zip_failure(zip_file_get_error(source->context));
    if (count == 0) return TENSA_FAIL(TENSA_FILE_ERROR, "truncated: the member ends early");
    done += count;
  }
  return TENSA_OK;
}

// libzip compares checksums only when a read meets the end.
static tensa_status check_end(zip_file_t *file) {
  char extra = 0;
  zip_int64_t count = zip_fread(file, &extra, 1);
  if (count < 0) return zip_failure(zip_file_get_error(file));
  if (count == 0) return TENSA_OK;
  return TENSA_FAIL(TENSA_FILE_ERROR, "damaged: the member is longer than the zip directory says");
}

tensa_status npz_read(const npz_archive *archive, int64_t member, stored_tensor *stored,
                      tensa_tensor *out) {
  if (!archive->zip) return TENSA_REJECT("the archive is closed");
  byte_source source = {.read = read_member};
  TENSA_TRY(measure_member(archive, member, &source.size));
  source.context = zip_fopen_index(archive->zip, (zip_uint64_t)member, 0);
  if (!source.context) return zip_failure(zip_get_error(archive->zip));
  tensa_status status = npy_read_header(&source, archive->max_header_bytes, stored);
  if (status == TENSA_OK && out) status = stored_read(stored, &source, out);
  if (status == TENSA_OK && out) status = check_end(source.context);
  zip_fclose(source.context);
  return status;
}
