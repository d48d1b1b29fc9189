// What the engine and a worker thread, which runs whole samples, need to know of each other.
#ifndef TENSA_WORKER_H
#define TENSA_WORKER_H

#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(default)

// Either function may be NULL.
typedef struct {
  // Called before a large buffer is allocated. It may wait; false refuses the allocation.
  bool (*may_allocate)(int64_t bytes);
  // Called before a file is opened for reading.
  void (*note_read)(const char *path);
} tensa_thread_hooks;

// Those of the calling thread, to read or to set.
tensa_thread_hooks *tensa_hooks(void);

// While most cores have a busy worker, the operations of each stay on its own thread.
void tensa_set_worker_busy(bool is_busy);

// The bytes that the process may use: the machine's, or less under a container's quota or ulimit.
int64_t tensa_memory_quota(void);

#pragma GCC visibility pop
#endif
