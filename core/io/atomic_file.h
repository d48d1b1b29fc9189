// Replaces a file all at once: until the commit the old file is untouched, and afterwards the new
// one is whole and on the disk.
//
//   atomic_file file;
//   tensa_status status = atomic_file_open(&file, path);
//   if (status == TENSA_OK) status = atomic_file_write(&file, bytes, length);
//   if (status == TENSA_OK) status = atomic_file_commit(&file);
//   atomic_file_close(&file);
//
// Messages give the cause; the caller adds the path.
#ifndef TENSA_IO_ATOMIC_FILE_H
#define TENSA_IO_ATOMIC_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "tensa/status.h"

typedef struct {
  int descriptor;   // -1 once finished
  int64_t position; // of the next write; may be set
  bool is_committed;
  char target[PATH_MAX];
  char temporary[PATH_MAX]; // empty while the new file has no name
} atomic_file;

// Writes through a symbolic link, and keeps an existing file's permissions.
tensa_status atomic_file_open(atomic_file *file, const char *path);

// The same, but a symbolic link is itself replaced.
tensa_status atomic_file_open_over_link(atomic_file *file, const char *path);

tensa_status atomic_file_write(atomic_file *file, const void *bytes, size_t length);

// All of a commit but the rename, for files that must be complete before any of them appears.
tensa_status atomic_file_finish(atomic_file *file);
tensa_status atomic_file_commit(atomic_file *file);

// Removes whatever was not committed. Call it after every open, even one that failed.
void atomic_file_close(atomic_file *file);

#endif
