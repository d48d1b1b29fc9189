// Memory for the buffers of one task, which would overflow the stack of a host's smaller threads.
#ifndef TENSA_BACKEND_CPU_WORKSPACE_H
#define TENSA_BACKEND_CPU_WORKSPACE_H

enum { WORKSPACE_BYTES = 384 << 10 };

// Never fails, and is aligned to a cache line. A thread holds one at a time.
void *workspace_claim(void);
void workspace_return(void *workspace);

#endif
