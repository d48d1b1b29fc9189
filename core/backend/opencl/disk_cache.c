// An entry is a file named after the hash of its key. It holds the value's checksum, the key with
// its final zero, and the value. The checksum also catches what a power cut leaves, so nothing is
// synced.
#include "backend/opencl/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "backend/opencl/hash.h"
#include "base/integers.h"

enum {
  CACHE_BYTES = 256 << 20,
  LARGEST_ENTRY = CACHE_BYTES / 8,
  LEAST_CHARGE = 64 << 10, // for one file, which bounds their number too
  LONGEST_FOLDER = PATH_MAX - 64,
};

// Entries, and the temporary files of processes that died while writing one.
static const char OWN_NAMES[] = "????????????????.tensa-program*";

static bool find_folder(char folder[LONGEST_FOLDER]) {
  const char *chosen = secure_getenv("TENSA_OPENCL_CACHE");
  const char *caches = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
  int length = 0;
  if (chosen && *chosen) {
    if (strcmp(chosen, "off") != 0) length = snprintf(folder, LONGEST_FOLDER, "%s", chosen);
  } else if (caches && *caches == '/') {
    length = snprintf(folder, LONGEST_FOLDER, "%s/tensa", caches);
  } else if (home && *home == '/') {
    length = snprintf(folder, LONGEST_FOLDER, "%s/.cache/tensa", home);
  }
  return length > 0 && length < LONGEST_FOLDER;
}

static void make_folders(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
}

static void name_entry(char path[PATH_MAX], const char *folder, const char *key,
                       const char *suffix) {
  snprintf(path, PATH_MAX, "%s/%016" PRIx64 ".tensa-program%s", folder,
           hash_bytes(key, strlen(key)), suffix);
}

static bool read_entry(int file, const char *key, cache_value *out) {
  uint64_t checksum = 0;
  size_t key_size = strlen(key) + 1;
  struct stat facts;
  // An entry is code, so only the user's own are trusted.
  if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_uid != geteuid() ||
      facts.st_size > LARGEST_ENTRY || (size_t)facts.st_size < sizeof checksum + key_size)
    return false;
  size_t size = (size_t)facts.st_size - sizeof checksum - key_size;
  unsigned char *bytes = malloc(size + key_size);
  if (!bytes) return false;
  struct iovec parts[] = {{&checksum, sizeof checksum}, {bytes + size, key_size}, {bytes, size}};
  if (readv(file, parts, 3) != facts.st_size || memcmp(bytes + size, key, key_size) != 0 ||
      hash_bytes(bytes, size) != checksum) {
    free(bytes);
    return false;
  }
  *out = (cache_value){bytes, size};
  return true;
}

bool disk_cache_load(const char *key, cache_value *out) {
  char folder[LONGEST_FOLDER], path[PATH_MAX];
  if (!find_folder(folder)) return false;
  name_entry(path, folder, key, "");
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return false;
  bool is_whole = read_entry(file, key, out);
  if (is_whole) futimens(file, NULL); // marks it as used
  close(file);
  return is_whole;
}

// Returns what the entries are charged in all, after removing any that are as old as `expiry`.
// Leaves the time of the oldest one that remains in `oldest`.
static int64_t sweep(DIR *folder, time_t expiry, time_t *oldest) {
  int64_t total = 0;
  *oldest = LONG_MAX;
  rewinddir(folder);
  for (const struct dirent *entry; (entry = readdir(folder));) {
    struct stat facts;
    if (fnmatch(OWN_NAMES, entry->d_name, 0) != 0 ||
        fstatat(dirfd(folder), entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    if (facts.st_mtime <= expiry) {
      unlinkat(dirfd(folder), entry->d_name, 0);
    } else {
      total += larger(facts.st_size, LEAST_CHARGE);
      *oldest = smaller(*oldest, facts.st_mtime);
    }
  }
  return total;
}

static void make_room(const char *path, int64_t bytes) {
  DIR *folder = opendir(path);
  if (!folder) return;
  time_t expiry = LONG_MIN;
  while (sweep(folder, expiry, &expiry) + larger(bytes, LEAST_CHARGE) > CACHE_BYTES) continue;
  closedir(folder);
}

bool disk_cache_store(const char *key, const cache_value *value) {
  char folder[LONGEST_FOLDER], path[PATH_MAX], temporary[PATH_MAX];
  uint64_t checksum = hash_bytes(value->bytes, value->size);
  struct iovec parts[] = {
      {&checksum, sizeof checksum}, {(void *)key, strlen(key) + 1}, {value->bytes, value->size}};
  ssize_t size = (ssize_t)(parts[0].iov_len + parts[1].iov_len + parts[2].iov_len);
  if (size > LARGEST_ENTRY || !find_folder(folder)) return false;
  name_entry(path, folder, key, "");
  name_entry(temporary, folder, key, ".XXXXXX");
  make_folders(path);
  make_room(folder, size);
  int file = mkostemp(temporary, O_CLOEXEC);
  if (file < 0) return false;
  bool is_written = writev(file, parts, 3) == size;
  if (close(file) == 0 && is_written && rename(temporary, path) == 0) return true;
  unlink(temporary);
  return false;
}
