// libzip reads each member from a callback, and writes the archive to another.
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "formats/npz.h"
#include "formats/zip_glue.h"

enum {
  DEFLATE_LEVEL = 6, // NumPy's; libzip's 9 is far slower, for little gain
  FIRST_DOS_DATE = 1 << 5 | 1,
};

typedef struct {
  const npz_contents *contents;
  atomic_file *file;
  int64_t file_bytes;
  tensa_status status; // of a callback that failed, whose message says more than libzip's
  zip_error_t error;

  // The one member that is being written.
  npy_header header;
  tensa_tensor tensor, piece;
  int64_t elements_done;
  const char *unread;
  int64_t unread_bytes;
} archive_writer;

typedef struct {
  archive_writer *writer;
  int64_t index, bytes;
  stored_tensor stored;
} member;

static zip_int64_t answer(archive_writer *writer, tensa_status status, zip_int64_t result) {
  if (status == TENSA_OK) return result;
  writer->status = status;
  zip_error_set(&writer->error, ZIP_ER_INTERNAL, 0);
  return -1;
}

static tensa_status open_member(const member *self) {
  archive_writer *writer = self->writer;
  TENSA_TRY(npy_format_header(&self->stored, &writer->header));
  writer->unread = writer->header.bytes;
  writer->unread_bytes = writer->header.length;
  writer->elements_done = 0;
  return writer->contents->fetch(writer->contents->context, self->index, &writer->tensor);
}

static zip_int64_t read_member(const member *self, void *bytes, int64_t capacity) {
  archive_writer *writer = self->writer;
  if (writer->unread_bytes == 0) {
    if (writer->elements_done == tensa_element_count(&writer->tensor.shape)) return 0;
    tensa_status status =
        stored_next_piece(&writer->tensor, &self->stored, &writer->elements_done, &writer->piece);
    if (status != TENSA_OK) return answer(writer, status, -1);
    writer->unread = tensa_host_data(&writer->piece);
    writer->unread_bytes = piece_bytes(&writer->piece);
  }
  int64_t count = smaller(capacity, writer->unread_bytes);
  memcpy(bytes, writer->unread, (size_t)count);
  writer->unread += count;
  writer->unread_bytes -= count;
  return count;
}

static void close_member(archive_writer *writer) {
  tensa_release(&writer->piece);
  tensa_release(&writer->tensor);
}

static zip_int64_t serve_member(void *context, void *data, zip_uint64_t length,
                                zip_source_cmd_t command) {
  const member *self = context;
  switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_READABLE;
    case ZIP_SOURCE_STAT: return report_size(data, self->bytes);
    case ZIP_SOURCE_OPEN: return answer(self->writer, open_member(self), 0);
    case ZIP_SOURCE_READ: return read_member(self, data, (int64_t)length);
    case ZIP_SOURCE_CLOSE: close_member(self->writer); return 0;
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&self->writer->error, data, length);
    default: return 0;
  }
}

// To libzip this is an empty file. Committing and discarding are left to the file's owner.
static zip_int64_t serve_archive(void *context, void *data, zip_uint64_t length,
                                 zip_source_cmd_t command) {
  archive_writer *writer = context;
  atomic_file *file = writer->file;
  writer->file_bytes = larger(writer->file_bytes, file->position);
  switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT: return report_size(data, 0);
    case ZIP_SOURCE_WRITE:
      return answer(writer, atomic_file_write(file, data, length), (zip_int64_t)length);
    case ZIP_SOURCE_TELL_WRITE: return file->position;
    case ZIP_SOURCE_SEEK_WRITE:
      file->position = zip_source_seek_compute_offset((zip_uint64_t)file->position,
                                                      (zip_uint64_t)writer->file_bytes, data,
                                                      length, &writer->error);
      return file->position < 0 ? -1 : 0;
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&writer->error, data, length);
    default: return 0;
  }
}

static tensa_status zip_failure(const archive_writer *writer, zip_error_t *error) {
  if (writer->status != TENSA_OK) return writer->status;
  return TENSA_FAIL(status_of_zip(error), "cannot write the zip archive: %s",
                    zip_error_strerror(error));
}

static tensa_status add_member(zip_t *zip, member *self) {
  archive_writer *writer = self->writer;
  const npz_contents *contents = writer->contents;
  const char *name = NULL;
  contents->describe(contents->context, self->index, &name, &self->stored);
  TENSA_TRY(npy_format_header(&self->stored, &writer->header));
  TENSA_TRY(stored_bytes(&self->stored, &self->bytes));
  if (__builtin_add_overflow(self->bytes, writer->header.length, &self->bytes))
    return TENSA_REJECT("the tensors are too large for one file");

  zip_source_t *source = zip_source_function(zip, serve_member, self);
  zip_int64_t added = source ? zip_file_add(zip, name, source, ZIP_FL_ENC_UTF_8) : -1;
  if (added < 0) zip_source_free(source);
  // With a fixed date, the same tensors give the same file.
  if (added < 0 || zip_file_set_dostime(zip, (zip_uint64_t)added, 0, FIRST_DOS_DATE, 0) != 0 ||
      zip_set_file_compression(zip, (zip_uint64_t)added,
                               contents->compress ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                               DEFLATE_LEVEL) != 0)
    return zip_failure(writer, zip_get_error(zip));
  return TENSA_OK;
}

static tensa_status write_members(archive_writer *writer, member *members) {
  zip_source_t *target = zip_source_function_create(serve_archive, writer, &writer->error);
  zip_t *zip = target ? zip_open_from_source(target, ZIP_TRUNCATE, &writer->error) : NULL;
  if (!zip) {
    zip_source_free(target);
    return zip_failure(writer, &writer->error);
  }
  tensa_status status = TENSA_OK;
  for (int64_t index = 0; status == TENSA_OK && index < writer->contents->count; index++) {
    members[index] = (member){.writer = writer, .index = index};
    status = add_member(zip, &members[index]);
  }
  if (status == TENSA_OK && zip_close(zip) == 0) return writer->status;
  if (status == TENSA_OK) status = zip_failure(writer, zip_get_error(zip));
  zip_discard(zip);
  return status;
}

tensa_status npz_write(const npz_contents *contents, atomic_file *file) {
  // libzip writes nothing for an archive without members, which is just a directory's last record.
  static const char empty_archive[22] = "PK\5\6";
  if (contents->count == 0) return atomic_file_write(file, empty_archive, sizeof empty_archive);

  member *members = calloc((size_t)contents->count, sizeof *members);
  if (!members) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
  archive_writer writer = {.contents = contents, .file = file};
  zip_error_init(&writer.error);
  tensa_status status = write_members(&writer, members);
  close_member(&writer);
  zip_error_fini(&writer.error);
  free(members);
  return status;
}
