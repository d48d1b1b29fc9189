// A costly program on 8-bit elements has only 256 results per channel, so it can run on those once
// and be looked up from then on. The bits are the program's own.
#ifndef TENSA_BACKEND_CPU_LOOKUP_H
#define TENSA_BACKEND_CPU_LOOKUP_H

#include <stdalign.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/tiling.h"

enum { BYTE_VALUES = 256, MAX_CHANNELS = 4 };

typedef struct {
  int operand;      // the 8-bit input
  int channel_axis; // the only one along which the other inputs vary, or NO_AXIS
  alignas(element_bytes) char results[sizeof(element_bytes) * MAX_CHANNELS * BYTE_VALUES];
} lookup_table;

// Returns false if the plan is not of that kind, or is quicker to run as it is.
bool lookup_build(lookup_table *table, const plan *map);

// Writes the block's results to `out`, in contiguous rows that start `out_row_stride` bytes apart.
void lookup_block(const lookup_table *table, const tiling *tiles, const block_cursor *at, char *out,
                  int64_t out_row_stride);

#endif
