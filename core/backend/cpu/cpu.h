// The CPU's entries in the backend table, which backend.h describes.
#ifndef TENSA_BACKEND_CPU_CPU_H
#define TENSA_BACKEND_CPU_CPU_H

#include "backend/backend.h"

tensa_status cpu_map(tensa_device *device, const plan *map);
tensa_status cpu_reduce(tensa_device *device, plan *reduction, tensa_op combine);
tensa_status cpu_copy_indexed(tensa_device *device, const strided_loop *loop,
                              copy_direction direction);
tensa_status cpu_scan(const tensa_tensor *values);
tensa_status cpu_scan_products(const tensa_tensor *values);
tensa_status cpu_search(const tensa_tensor *sorted, const tensa_tensor *values, bool right,
                        int64_t origin, const tensa_tensor *positions);
tensa_status cpu_add_at(const tensa_tensor *bins, const tensa_tensor *weights,
                        const tensa_tensor *totals);
tensa_status cpu_sort(const tensa_tensor *lines, bool descending, int64_t origin,
                      const tensa_tensor *values, const tensa_tensor *positions);
tensa_status cpu_find_true(const tensa_tensor *mask, const tensa_tensor *positions);
tensa_status cpu_find_extremes(const tensa_tensor *values, bool largest, int64_t origin,
                               const tensa_tensor *positions);
tensa_status cpu_softmax(const tensa_tensor *values, const tensa_tensor *out);
tensa_status cpu_multiply_matrices(tensa_device *device, const matrix_product *product, bool *done);
tensa_status cpu_resize(const resize_pass *pass);

// Returns false, having done nothing, unless the plan needs only one kernel and no streaming.
bool run_without_blocks(const plan *map);

// Runs a minimum or maximum of integer lines so short that folding would spend its time starting.
// Returns false, having done nothing, for any other reduction. Folded axes must come last.
bool search_for_extremes(const plan *reduction, tensa_op combine);

// Calls task(context, first, end) on ranges that cover `count` units of work, each of which costs
// about as much as moving `unit_bytes`. Little work stays on the calling thread.
typedef void range_task(void *context, int64_t first, int64_t end);
void parallel_ranges(int64_t count, int64_t unit_bytes, range_task *task, void *context);

// Whether this thread is running a task of a pipeline.
bool is_in_worker(void);

static inline char *operand_address(const loop_operand *operand, int64_t offset) {
  return (char *)operand->storage->memory + offset * tensa_dtypes[operand->dtype].size;
}

#endif
