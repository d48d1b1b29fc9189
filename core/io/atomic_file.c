#include "io/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static tensa_status cannot_write(void) {
  return TENSA_FAIL(TENSA_FILE_ERROR, "cannot write: %s", strerror(errno));
}

static const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

// The path of `name` as seen from the folder that holds `neighbour`. Sets errno on failure.
static bool path_beside(const char *neighbour, const char *name, char out[PATH_MAX]) {
  size_t folder = name[0] == '/' ? 0 : (size_t)(base_name(neighbour) - neighbour);
  size_t length = strlen(name) + 1;
  if (folder + length > PATH_MAX) {
    errno = ENAMETOOLONG;
    return false;
  }
  memmove(out, neighbour, folder);
  memcpy(out + folder, name, length);
  return true;
}

// Absolute, since the working folder may change before the commit.
static bool set_target(atomic_file *file, const char *path) {
  char folder[PATH_MAX + 1] = "";
  if (path[0] != '/' && !getcwd(folder, PATH_MAX)) return false;
  folder[strlen(folder)] = '/';
  return path_beside(folder, path, file->target);
}

// Unlike realpath, this follows a link to a file that does not exist yet.
static bool follow_links(char path[PATH_MAX]) {
  for (int links = 0; links < MOST_LINKS; links++) {
    char link[PATH_MAX];
    ssize_t length = readlink(path, link, sizeof link - 1);
    if (length < 0) return errno == EINVAL || errno == ENOENT;
    link[length] = '\0';
    if (!path_beside(path, link, path)) return false;
  }
  errno = ELOOP;
  return false;
}

static bool choose_temporary(atomic_file *file) {
  uint64_t number = 0;
  if (getrandom(&number, sizeof number, 0) < 0) return false;
  char name[32];
  snprintf(name, sizeof name, ".tensa-%016" PRIx64 ".tmp", number);
  return path_beside(file->target, name, file->temporary);
}

// A file without a name vanishes even if the process is killed. Naming it later takes /proc, and
// network file systems have no such files.
static bool create_temporary(atomic_file *file, mode_t mode) {
  char folder[PATH_MAX];
  if (!path_beside(file->target, ".", folder)) return false;
  if (access("/proc/self/fd", X_OK) == 0)
    file->descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  if (file->descriptor < 0 && choose_temporary(file))
    file->descriptor = open(file->temporary, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
  return file->descriptor >= 0;
}

static bool name_temporary(atomic_file *file) {
  char self[32];
  snprintf(self, sizeof self, "/proc/self/fd/%d", file->descriptor);
  if (!choose_temporary(file)) return false;
  if (linkat(AT_FDCWD, self, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) == 0) return true;
  file->temporary[0] = '\0';
  return false;
}

// Only root may give a file away, and some file systems have no permissions. What cannot be copied
// is no reason to lose the save.
static bool copy_access(int descriptor, const struct stat *old) {
  bool has_owner = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                   fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
  return fchmod(descriptor, old->st_mode & ACCESSPERMS) == 0 && has_owner;
}

static tensa_status open_target(atomic_file *file, const char *path, bool through_links) {
  *file = (atomic_file){.descriptor = -1};
  if (!set_target(file, path) || (through_links && !follow_links(file->target)))
    return cannot_write();
  struct stat old;
  if (stat(file->target, &old) != 0)
    return errno == ENOENT && create_temporary(file, DEFFILEMODE) ? TENSA_OK : cannot_write();
  if (!S_ISREG(old.st_mode))
    return TENSA_FAIL(TENSA_FILE_ERROR, "cannot write: it is %s",
                      S_ISDIR(old.st_mode) ? "a folder" : "not a regular file");
  // A rename alone would replace a file that was made read-only to protect it.
  if (faccessat(AT_FDCWD, file->target, W_OK, AT_EACCESS) != 0 ||
      !create_temporary(file, S_IRUSR | S_IWUSR))
    return cannot_write();
  copy_access(file->descriptor, &old);
  return TENSA_OK;
}

tensa_status atomic_file_open(atomic_file *file, const char *path) {
  return open_target(file, path, true);
}

tensa_status atomic_file_open_over_link(atomic_file *file, const char *path) {
  return open_target(file, path, false);
}

tensa_status atomic_file_write(atomic_file *file, const void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t count =
        pwrite(file->descriptor, (const char *)bytes + done, length - done, file->position);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return cannot_write();
    done += (size_t)count;
    file->position += count;
  }
  return TENSA_OK;
}

tensa_status atomic_file_finish(atomic_file *file) {
  if (fsync(file->descriptor) != 0 || (!file->temporary[0] && !name_temporary(file)))
    return cannot_write();
  int closed = close(file->descriptor);
  file->descriptor = -1;
  return closed == 0 ? TENSA_OK : cannot_write();
}

// Makes the rename outlast a power cut. The file is in place by now, so this cannot fail the save.
static void sync_folder(const char *neighbour) {
  char folder[PATH_MAX];
  int descriptor = path_beside(neighbour, ".", folder) ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

tensa_status atomic_file_commit(atomic_file *file) {
  if (file->descriptor >= 0) TENSA_TRY(atomic_file_finish(file));
  if (rename(file->temporary, file->target) != 0) return cannot_write();
  file->temporary[0] = '\0';
  file->is_committed = true;
  sync_folder(file->target);
  return TENSA_OK;
}

void atomic_file_close(atomic_file *file) {
  if (file->descriptor >= 0) close(file->descriptor);
  if (file->temporary[0]) unlink(file->temporary);
  file->descriptor = -1;
  file->temporary[0] = '\0';
}
