// The allocating functions of the C library. They fail only for the libraries that are aimed at.
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "rig.h"

// The next definition, which is a sanitizer's where there is one.
#define REAL(name)                                                                                 \
  ({                                                                                               \
    static void *_Atomic found;                                                                    \
    if (!found) found = dlsym(RTLD_NEXT, #name);                                                   \
    (__typeof__(name) *)found;                                                                     \
  })
#define IS_REFUSED(bytes) is_refused((uintptr_t)__builtin_return_address(0), bytes)

enum { MAX_TARGETS = 128 };

static struct code_range {
  uintptr_t start, length;
  bool is_c_library;
} targets[MAX_TARGETS];
static atomic_int target_count;

static bool is_refused(uintptr_t caller, size_t bytes) {
  for (int i = 0; i < target_count; i++) {
    if (caller - targets[i].start >= targets[i].length) continue;
    if (targets[i].is_c_library && !may_refuse_c_library) return false;
    if (!should_refuse(HOST_MEMORY, bytes)) return false;
    errno = ENOMEM;
    return true;
  }
  return false;
}

static int aim_if_named(struct dl_phdr_info *library, size_t size, void *name) {
  (void)size;
  for (int i = 0; strstr(library->dlpi_name, name) && i < library->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
    if (target_count == MAX_TARGETS) abort();
    targets[target_count] = (struct code_range){library->dlpi_addr + segment->p_vaddr,
                                                segment->p_memsz, strstr(name, "libc.so") != NULL};
    target_count++;
  }
  return 0;
}

int rig_aim_at(lua_State *L) {
  int before = target_count;
  dl_iterate_phdr(aim_if_named, (void *)luaL_checkstring(L, 1));
  lua_pushboolean(L, target_count > before);
  return 1;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
EXPORTED void *malloc(size_t bytes) { return IS_REFUSED(bytes) ? NULL : REAL(malloc)(bytes); }

EXPORTED void *calloc(size_t count, size_t size) {
  return IS_REFUSED(count * size) ? NULL : REAL(calloc)(count, size);
}

EXPORTED void *realloc(void *block, size_t bytes) {
  return bytes > 0 && IS_REFUSED(bytes) ? NULL : REAL(realloc)(block, bytes);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t bytes) {
  return IS_REFUSED(bytes) ? NULL : REAL(aligned_alloc)(alignment, bytes);
}

EXPORTED int posix_memalign(void **out, size_t alignment, size_t bytes) {
  return IS_REFUSED(bytes) ? ENOMEM : REAL(posix_memalign)(out, alignment, bytes);
}

// A sanitizer's own strdup does not go through malloc.
EXPORTED char *strdup(const char *text) {
  return IS_REFUSED(strlen(text) + 1) ? NULL : REAL(strdup)(text);
}

EXPORTED void *mmap(void *at, size_t bytes, int protection, int flags, int file, off_t offset) {
  return IS_REFUSED(bytes) ? MAP_FAILED : REAL(mmap)(at, bytes, protection, flags, file, offset);
}

// Threads run out at a limit on their number, so no number that was granted before is refused.
static _Thread_local int running_threads, granted_threads;

void forget_granted_threads(void) { granted_threads = 0; }

EXPORTED int pthread_join(pthread_t thread, void **result) {
  running_threads--;
  return REAL(pthread_join)(thread, result);
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*start)(void *), void *argument) {
  if (running_threads >= granted_threads && IS_REFUSED(0)) return EAGAIN;
  if (++running_threads > granted_threads) granted_threads = running_threads;
  // One refusal stands for all that the C library asks for on the new thread's behalf.
  bool before = may_refuse_c_library;
  may_refuse_c_library = false;
  int result = REAL(pthread_create)(thread, attributes, start, argument);
  may_refuse_c_library = before;
  return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
