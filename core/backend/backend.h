// What a device must provide. Arguments arrive checked, non-empty and on that device.
// Calls may return before the work is done, but take effect in order.
#ifndef TENSA_BACKEND_BACKEND_H
#define TENSA_BACKEND_BACKEND_H

#include "plan/plan.h"
#include "tensor/storage.h"

// The operands of an indexed copy. The int64 offset is added to the indexed operand's own.
enum { DENSE_OPERAND, INDEXED_OPERAND, OFFSETS_OPERAND };
// Only the host can scatter in order, so that the last write to an element wins.
typedef enum { GATHER, SCATTER, SCATTER_IN_ORDER } copy_direction;

typedef struct {
  bool transposed; // stored column by column
  int64_t leading; // the distance between stored rows
} matrix_layout;

// out {rows, columns}, row-major = left {rows, depth} x right {depth, columns}, for each step of
// `batches`, whose operands are out, left and right. Every size and distance fits 31 bits.
typedef struct {
  int64_t rows, columns, depth;
  matrix_layout left, right;
  strided_loop batches;
} matrix_product;

enum { SOFTMAX_SHORTEST = 32, SOFTMAX_LONGEST_BYTES = 256 << 10 };

typedef struct resize_pass resize_pass; // in resize_pass.h

struct backend_table {
  // Positions and lengths are in bytes. Both are finished with the host's memory on return.
  tensa_status (*upload)(tensa_storage *storage, int64_t at, int64_t length, const void *from);
  tensa_status (*download)(tensa_storage *storage, int64_t at, int64_t length, void *to);
  tensa_status (*synchronize)(tensa_device *device);

  tensa_status (*map)(tensa_device *device, const plan *map);
  tensa_status (*reduce)(tensa_device *device, plan *reduction, tensa_op combine);
  tensa_status (*copy_indexed)(tensa_device *device, const strided_loop *loop,
                               copy_direction direction);

  // The tensors of the next six are row-major, and off the host they start their storage.

  // Replaces {outer, length, inner} of uint64, float32 or float64 by its running sums along length.
  tensa_status (*scan)(const tensa_tensor *values);
  // The same with running products, also of complex dtypes.
  tensa_status (*scan_products)(const tensa_tensor *values);
  // For each value, `origin` plus how many of the `sorted` ones precede it; with `right`, so do its
  // equals. Both are uint64, or on the host any integer or float of 32 or 64 bits.
  tensa_status (*search)(const tensa_tensor *sorted, const tensa_tensor *values, bool right,
                         int64_t origin, const tensa_tensor *positions);
  // Adds each weight, in order, to the total at its int64 bin. Both are float64, or uint64, which
  // the host takes without weights, to count. For other devices, the bins are sorted.
  tensa_status (*add_at)(const tensa_tensor *bins, const tensa_tensor *weights,
                         const tensa_tensor *totals);
  // For each line of uint64 keys {lines, length}: the positions from 0 of its smallest ones, in
  // stable order, as int64 {lines, kept}. The keys may be overwritten. NULL if there is a `sort`.
  tensa_status (*argsort)(const tensa_tensor *keys, const tensa_tensor *positions);
  // The int64 positions from 0 of the true elements of a bool vector; the caller has counted them.
  tensa_status (*find_true)(const tensa_tensor *mask, const tensa_tensor *positions);

  // May be NULL if there is an `argsort`. Sorts a real dtype along the last axis, as tensa_sort
  // does. All three tensors are row-major. Either result may be NULL, but results that keep only
  // the start of each line include the positions.
  tensa_status (*sort)(const tensa_tensor *lines, bool descending, int64_t origin,
                       const tensa_tensor *values, const tensa_tensor *positions);

  // The next two are shortcuts that may be NULL, since plans can do the same. Their values are
  // {lines, length} with a last stride of 1, and their results are row-major.

  // For each line of a real dtype, the position of its first extreme or NaN, counted from `origin`.
  // The lines may also lie side by side, as {sheets, length, lines}, if they are shorter than 2^31.
  tensa_status (*find_extremes)(const tensa_tensor *values, bool largest, int64_t origin,
                                const tensa_tensor *positions);
  // For float32 and float64 lines within the SOFTMAX limits. `out` may be `values`.
  tensa_status (*softmax)(const tensa_tensor *values, const tensa_tensor *out);

  // For float32, float64 and complex. Leaves `done` false if there is no library to call.
  tensa_status (*multiply_matrices)(tensa_device *device, const matrix_product *product,
                                    bool *done);

  tensa_status (*resize)(const resize_pass *pass);
};

// Rejects operands on different devices.
tensa_status check_same_device(const tensa_device *a, const tensa_device *b);

#endif
