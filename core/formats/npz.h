// NumPy's .npz format: a zip archive of .npy files.
#ifndef TENSA_FORMATS_NPZ_H
#define TENSA_FORMATS_NPZ_H

#include "formats/npy.h"

typedef struct {
  struct zip *zip; // NULL once closed
  int descriptor;
  byte_source file;
  int64_t max_header_bytes;
} npz_archive;

// Works on a duplicate of the descriptor. The archive must not move until it is closed.
tensa_status npz_open(npz_archive *archive, int descriptor, int64_t file_bytes,
                      int64_t max_header_bytes);
void npz_close(npz_archive *archive);

int64_t npz_member_count(const npz_archive *archive);

// In UTF-8, and valid until the archive is closed.
tensa_status npz_member_name(const npz_archive *archive, int64_t member, const char **out);

// With `out` NULL, reads only the member's header.
tensa_status npz_read(const npz_archive *archive, int64_t member, stored_tensor *stored,
                      tensa_tensor *out);

// The next three take any member as plain bytes, as PyTorch's archives need.
tensa_status npz_member_size(const npz_archive *archive, int64_t member, int64_t *out);
tensa_status npz_read_start(const npz_archive *archive, int64_t member, void *bytes,
                            int64_t length);
tensa_status npz_read_elements(const npz_archive *archive, int64_t member, int64_t offset,
                               const stored_tensor *stored, tensa_tensor *out);

// libzip writes a whole archive in one call, so it asks for each tensor when its turn comes.
typedef struct {
  int64_t count;
  bool compress;
  void *context;
  // The name must last until the next call.
  void (*describe)(void *context, int64_t member, const char **name, stored_tensor *stored);
  // A tensor of the described shape, which is cast to the described dtype.
  tensa_status (*fetch)(void *context, int64_t member, tensa_tensor *out);
} npz_contents;

tensa_status npz_write(const npz_contents *contents, atomic_file *file);

#endif
