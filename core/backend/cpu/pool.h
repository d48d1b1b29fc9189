// The process's threads, started on first use. An operation on one image takes about ten
// microseconds, less than waking a thread does. So a thread that has finished watches for more work
// for a moment, and a job never waits for a thread that has yet to arrive.
#ifndef TENSA_BACKEND_CPU_POOL_H
#define TENSA_BACKEND_CPU_POOL_H

#include "tensa/device.h"

// How long a thread stays awake with nothing to do.
enum { WATCH_NANOSECONDS = 100 * 1000 };

int64_t nanoseconds_now(void);

// Runs `count` tasks on up to `threads` threads, of which the caller is one. Returns false, having
// done nothing, if the pool is in use.
bool pool_run(int threads, int64_t count, tensa_task *task, void *context);

#endif
