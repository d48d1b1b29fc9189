#include "tensor/strings.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "tensor/storage.h"

typedef struct {
  atomic_long references;
  char bytes[];
} shared_string;

_Static_assert(sizeof(tensa_string) == 16, "the dtype table has this size");

// Where readers come first, busy workers would keep an assignment waiting for ever.
#define UNLOCKED PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP
static pthread_rwlock_t lock = UNLOCKED;

void strings_lock(string_access access) {
  (access == STRINGS_READ ? pthread_rwlock_rdlock : pthread_rwlock_wrlock)(&lock);
}

void strings_unlock(void) { pthread_rwlock_unlock(&lock); }

static void lock_for_fork(void) { strings_lock(STRINGS_WRITTEN); }

// The child's thread has a new id, so it cannot unlock what its parent locked.
static void reset_in_child(void) { lock = (pthread_rwlock_t)UNLOCKED; }

__attribute__((constructor)) static void guard_against_fork(void) {
  pthread_atfork(lock_for_fork, strings_unlock, reset_in_child);
}

static shared_string *owner_of(const tensa_string *element) {
  return (shared_string *)(element->shared.bytes - offsetof(shared_string, bytes));
}

static int64_t shared_bytes(size_t length) { return (int64_t)(sizeof(shared_string) + length + 1); }

void strings_release(tensa_string *elements, int64_t count) {
  int64_t freed = 0;
  for (const tensa_string *element = elements; element < elements + count; element++) {
    if (!tensa_string_is_shared(element)) continue;
    if (atomic_fetch_sub(&owner_of(element)->references, 1) > 1) continue;
    freed += shared_bytes(element->shared.length);
    free(owner_of(element));
  }
  if (freed > 0) storage_account(tensa_cpu(), -freed);
}

void string_copy(tensa_string *to, const tensa_string *from) {
  tensa_string replaced = *to;
  if (tensa_string_is_shared(from)) atomic_fetch_add(&owner_of(from)->references, 1);
  *to = *from;
  strings_release(&replaced, 1);
}

tensa_status tensa_string_store(tensa_string *element, const char *bytes, size_t length) {
  tensa_string made = {.inside.length = (uint8_t)length};
  char *copy = made.inside.bytes;
  if (length > TENSA_LONGEST_INLINE) {
    shared_string *owner = malloc((size_t)shared_bytes(length));
    if (!owner) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for %zu bytes", length);
    atomic_init(&owner->references, 1);
    storage_account(tensa_cpu(), shared_bytes(length));
    made.shared.bytes = copy = owner->bytes;
    made.shared.length = length;
    made.inside.length = TENSA_SHARED_STRING;
  }
  memcpy(copy, bytes, length);
  copy[length] = '\0';
  strings_release(element, 1);
  *element = made;
  return TENSA_OK;
}

size_t tensa_get_string(const tensa_tensor *tensor, int64_t offset, char *bytes, size_t capacity) {
  const tensa_string *element = (const tensa_string *)tensor->storage->memory + offset;
  strings_lock(STRINGS_READ);
  size_t length = tensa_string_length(element);
  if (length <= capacity) memcpy(bytes, tensa_string_bytes(element), length);
  strings_unlock();
  return length;
}
