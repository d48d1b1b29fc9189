// Bounds the memory of the items in flight. A tiny file may decode to a gigabyte, and a folder of
// such files would otherwise do so on every core at once. So a worker claims its item's largest
// buffer from a budget that all workers share, and waits while that is spent.
#ifndef TENSA_BINDINGS_WORKERS_BUDGET_H
#define TENSA_BINDINGS_WORKERS_BUDGET_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// Smaller buffers need no claim.
enum { SMALLEST_CLAIM = 32 << 20 };

// Waits for room. A claim that is larger than the whole budget gets its turn alone. Returns false,
// with nothing claimed, once `is_stopped` is set.
bool budget_claim(int64_t bytes, const atomic_bool *is_stopped);

void budget_release(int64_t bytes);

#endif
