// Runs a plan's program on one block at a time: one kernel call per step, between buffers that
// stay in the cache.
#ifndef TENSA_BACKEND_CPU_BLOCK_H
#define TENSA_BACKEND_CPU_BLOCK_H

#include <stdalign.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/reader.h"

enum { ARENA_BYTES = 256 << 10 };

// What all threads share.
typedef struct {
  const plan *source;
  tiling tiles;
  int widest;                            // bytes in the largest element
  int64_t element_bytes;                 // of the arena, for each element of a block
  int32_t buffer[MAX_STEPS];             // each step's offset in the arena, per element
  elementwise_kernel *kernel[MAX_STEPS]; // NULL for steps that need none
  block_reader readers[MAX_INPUTS];
} block_program;

// NULL for a step that has no operands.
elementwise_kernel *kernel_of(const program *code, const program_step *step);

// NULL unless that kernel reads only one element of a constant second operand.
elementwise_kernel *kernel_with_one(const program *code, const program_step *step);

// Assigns buffers. The caller then sets `tiles`, and calls block_choose_readers.
void block_compile(block_program *blocks, const plan *source);
void block_choose_readers(block_program *blocks);

// The power of two of elements for which no buffer is larger than `buffer_bytes`, and all together
// fit `total_bytes`. To keep 64 elements they may exceed that total, but never the arena.
int64_t block_capacity(const block_program *blocks, int64_t buffer_bytes, int64_t total_bytes);

// The work in one element and in one block, as parallel_ranges counts it.
int64_t program_cost(const program *code);
int64_t block_cost(const block_program *blocks);

// One thread's state.
typedef struct {
  const block_program *blocks;
  int64_t capacity;        // of a buffer, in elements
  char *values[MAX_STEPS]; // each step's packed rows
  struct {
    int64_t offset, rows, columns;
  } packed[MAX_INPUTS]; // what each input's buffer holds
  alignas(CACHE_LINE) char arena[ARENA_BYTES];
} block_runner;

// `elements` is the most that one run will take. They must fit the arena.
void runner_start(block_runner *runner, const block_program *blocks, int64_t elements);

// Returns the block's results. They are at `destination` if that is not NULL and the last step had
// to write somewhere anyway.
char *runner_run(block_runner *runner, const block_cursor *at, char *destination);

#endif
