// A worker: a thread with a Lua state of its own, which runs internal/data/worker.lua.
#ifndef TENSA_BINDINGS_WORKERS_WORKER_H
#define TENSA_BINDINGS_WORKERS_WORKER_H

#include "workers/pool.h"

// The thread's function, whose argument is its worker.
void *run_worker(void *argument);

// Makes a stopped worker raise an error at its next Lua instruction.
void interrupt_worker(const worker *running);

// What a worker calls, as workers.inside.
extern const binding worker_functions[];

#endif
