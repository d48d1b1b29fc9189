#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/integers.h"
#include "formats/npz.h"
#include "formats/zip_glue.h"

enum {
  BEST_DEFLATE_RATIO = 1032,
  READ_STEP = 1 << 20, // so that the checksum is taken while the bytes are in the cache
};

static tensa_status zip_failure(zip_error_t *error) {
  return TENSA_FAIL(status_of_zip(error), "cannot read the zip archive: %s",
                    zip_error_strerror(error));
}

static zip_int64_t read_archive(byte_source *file, void *bytes, zip_uint64_t capacity) {
  int64_t count = smaller((int64_t)capacity, source_remaining(file));
  return source_read(file, bytes, count, "the archive") == TENSA_OK ? count : -1;
}

// libzip's own file source reads at the descriptor's position, which a fork would share, and leaves
// the descriptor open in every program that the host starts.
static zip_int64_t serve_archive(void *context, void *data, zip_uint64_t length,
                                 zip_source_cmd_t command) {
  byte_source *file = context;
  zip_int64_t target = 0;
  switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_STAT: return report_size(data, file->size);
    case ZIP_SOURCE_OPEN: file->position = 0; return 0;
    case ZIP_SOURCE_READ: return read_archive(file, data, length);
    case ZIP_SOURCE_TELL: return file->position;
    case ZIP_SOURCE_SEEK:
      target = zip_source_seek_compute_offset((zip_uint64_t)file->position,
                                              (zip_uint64_t)file->size, data, length, NULL);
      if (target >= 0) file->position = target;
      return target >= 0 ? 0 : -1;
    case ZIP_SOURCE_ERROR:
      return zip_error_to_data(&(zip_error_t){.zip_err = ZIP_ER_EOF}, data, length);
    default: return 0;
  }
}

static tensa_status open_zip(npz_archive *archive, zip_error_t *error) {
  zip_source_t *source = zip_source_function_create(serve_archive, &archive->file, error);
  archive->zip = source ? zip_open_from_source(source, ZIP_RDONLY, error) : NULL;
  if (archive->zip) return TENSA_OK;
  zip_source_free(source);
  if (zip_error_code_zip(error) != ZIP_ER_NOZIP) return zip_failure(error);
  return TENSA_FAIL(TENSA_FILE_ERROR, "truncated or not a .npz file: it has no zip directory");
}

// Members that shared their bytes could expand without bound. One that is too large by itself is
// refused when it is read.
static tensa_status check_no_overlap(const npz_archive *archive) {
  uint64_t whole = (uint64_t)archive->file.size, used = 0;
  for (int64_t member = 0; member < npz_member_count(archive); member++) {
    zip_stat_t facts;
    if (zip_stat_index(archive->zip, (zip_uint64_t)member, 0, &facts) != 0)
      return zip_failure(zip_get_error(archive->zip));
    if (facts.comp_size <= whole) used += facts.comp_size;
    if (used > whole)
      return TENSA_FAIL(TENSA_FILE_ERROR, "damaged: the members of the zip archive overlap");
  }
  return TENSA_OK;
}

tensa_status npz_open(npz_archive *archive, int descriptor, int64_t file_bytes,
                      int64_t max_header_bytes) {
  int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  *archive =
      (npz_archive){NULL, copy, file_source(&archive->descriptor, 0, file_bytes), max_header_bytes};
  if (copy < 0) return TENSA_FAIL(TENSA_FILE_ERROR, "cannot read: %s", strerror(errno));
  zip_error_t error;
  zip_error_init(&error);
  tensa_status status = open_zip(archive, &error);
  zip_error_fini(&error);
  if (status == TENSA_OK) status = check_no_overlap(archive);
  if (status != TENSA_OK) npz_close(archive);
  return status;
}

void npz_close(npz_archive *archive) {
  if (archive->zip) zip_discard(archive->zip);
  if (archive->descriptor >= 0) close(archive->descriptor);
  *archive = (npz_archive){.descriptor = -1};
}

int64_t npz_member_count(const npz_archive *archive) {
  return zip_get_num_entries(archive->zip, 0);
}

tensa_status npz_member_name(const npz_archive *archive, int64_t member, const char **out) {
  *out = zip_get_name(archive->zip, (zip_uint64_t)member, 0);
  return *out ? TENSA_OK : zip_failure(zip_get_error(archive->zip));
}

// The directory's word on a member's size is believed only if the file could hold that much.
tensa_status npz_member_size(const npz_archive *archive, int64_t member, int64_t *out) {
  if (!archive->zip) return TENSA_REJECT("the archive is closed");
  zip_stat_t facts;
  if (zip_stat_index(archive->zip, (zip_uint64_t)member, 0, &facts) != 0)
    return zip_failure(zip_get_error(archive->zip));
  if (facts.comp_method != ZIP_CM_STORE && facts.comp_method != ZIP_CM_DEFLATE)
    return TENSA_FAIL(TENSA_FILE_ERROR, "zip method %d is not supported, only stored and deflated",
                      facts.comp_method);
  uint64_t ratio = facts.comp_method == ZIP_CM_STORE ? 1 : BEST_DEFLATE_RATIO;
  if (facts.comp_size > (uint64_t)archive->file.size || facts.size / ratio > facts.comp_size)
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

static tensa_status open_member(const npz_archive *archive, int64_t member, byte_source *out) {
  *out = (byte_source){.read = read_member};
  TENSA_TRY(npz_member_size(archive, member, &out->size));
  out->context = zip_fopen_index(archive->zip, (zip_uint64_t)member, 0);
  return out->context ? TENSA_OK : zip_failure(zip_get_error(archive->zip));
}

// Only a member that is not compressed can seek.
static tensa_status skip(byte_source *source, int64_t length, const zip_stat_t *facts) {
  TENSA_TRY(source_expect(source, length, "the data"));
  if (length > 0 && facts->comp_method == ZIP_CM_STORE) {
    source->position = length;
    if (zip_fseek(source->context, length, SEEK_SET) == 0) return TENSA_OK;
    return zip_failure(zip_file_get_error(source->context));
  }
  char unused[4096];
  while (source->position < length)
    TENSA_TRY(source_read(source, unused, smaller(length - source->position, sizeof unused), ""));
  return TENSA_OK;
}

// PyTorch can be told to write a checksum of 0 for every member.
static tensa_status check_if_whole(const byte_source *source, const zip_stat_t *facts) {
  return source_remaining(source) == 0 && facts->crc != 0 ? check_end(source->context) : TENSA_OK;
}

tensa_status npz_read_start(const npz_archive *archive, int64_t member, void *bytes,
                            int64_t length) {
  byte_source source;
  TENSA_TRY(open_member(archive, member, &source));
  zip_stat_t facts = {0};
  zip_stat_index(archive->zip, (zip_uint64_t)member, 0, &facts);
  tensa_status status = source_read(&source, bytes, length, "the start");
  if (status == TENSA_OK) status = check_if_whole(&source, &facts);
  zip_fclose(source.context);
  return status;
}

tensa_status npz_read_elements(const npz_archive *archive, int64_t member, int64_t offset,
                               const stored_tensor *stored, tensa_tensor *out) {
  byte_source source;
  TENSA_TRY(open_member(archive, member, &source));
  zip_stat_t facts = {0};
  zip_stat_index(archive->zip, (zip_uint64_t)member, 0, &facts);
  tensa_status status = skip(&source, offset, &facts);
  if (status == TENSA_OK) status = stored_read(stored, &source, out);
  if (status == TENSA_OK && offset == 0) status = check_if_whole(&source, &facts);
  zip_fclose(source.context);
  return status;
}

tensa_status npz_read(const npz_archive *archive, int64_t member, stored_tensor *stored,
                      tensa_tensor *out) {
  byte_source source;
  TENSA_TRY(open_member(archive, member, &source));
  tensa_status status = npy_read_header(&source, archive->max_header_bytes, stored);
  if (status == TENSA_OK && out) status = stored_read(stored, &source, out);
  if (status == TENSA_OK && out) status = check_end(source.context);
  zip_fclose(source.context);
  return status;
}
