// Stable sorting, one line to a thread. Values alone are sorted as keys and then turned back.
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/order.h"
#include "base/integers.h"

// Short lines are turned into keys together, up to about this many elements.
enum { BATCH_ELEMENTS = 2048 };

typedef struct {
  line_order order;
  const char *in;
  char *values;
  int64_t *positions;
  atomic_bool out_of_memory;
} sort_job;

static key_format format_of(tensa_dtype dtype, bool descending) {
  const tensa_dtype_traits *traits = &tensa_dtypes[dtype];
  uint64_t sign = UINT64_C(1) << (8 * traits->size - 1);
  key_format format = {.flipped = descending ? -1 : 0};
  if (traits->kind == TENSA_KIND_FLOAT)
    format.infinity = (int64_t)(sign - (UINT64_C(1) << (traits->precision - 1)));
  else if (traits->lowest == 0)
    format.flipped ^= (int64_t)sign;
  return format;
}

// `scratch` has an int64 for each element: room for spare keys, and for keys wider than elements.
static void sort_values(const line_order *order, char *out, const char *in, int64_t lines,
                        char *scratch) {
  const key_kernels *kernels = cpu_kernels.keys[order->size];
  const int64_t length = order->length, count = lines * length, key_size = larger(order->size, 4);
  if (length == 1 || (lines == 1 && kernels->trend(in, length, order->format) == IN_ORDER)) {
    memcpy(out, in, (size_t)(count * order->size));
    return;
  }
  sort_kernel *sort = key_size == 8 ? cpu_kernels.sort_int64 : cpu_kernels.sort_int32;
  char *keys = key_size == order->size ? out : scratch + count * key_size;
  bool lost_bits = kernels->encode(keys, in, count, order->format);
  for (int64_t at = 0; at < count; at += length) sort(keys + at * key_size, scratch, length);
  kernels->decode(out, keys, count, order->format);
  for (int64_t at = 0; lost_bits && at < count; at += length)
    kernels->restore(out + at * order->size, in + at * order->size, length, order->format);
}

static void pick_values(const line_order *order, char *out, const char *in,
                        const int64_t *positions, int64_t lines) {
  const int64_t size = order->size;
  for (int64_t line = 0; line < lines; line++, in += order->length * size)
    for (int64_t at = 0; at < order->kept; at++, out += size)
      memcpy(out, in + (*positions++ - order->origin) * size, (size_t)size);
}

static void sort_lines(void *context, int64_t first, int64_t end) {
  sort_job *job = context;
  const line_order *order = &job->order;
  int64_t batch = smaller(divide_up(BATCH_ELEMENTS, order->length), end - first);
  int64_t room = job->positions ? order_scratch(order, batch) : batch * order->length;
  TENSA_SCOPED tensa_tensor scratch = {0};
  if (tensa_empty(&(tensa_shape){1, {room}}, TENSA_INT64, tensa_cpu(), &scratch) != TENSA_OK) {
    job->out_of_memory = true;
    return;
  }
  for (int64_t line = first; line < end; line += batch) {
    int64_t lines = smaller(batch, end - line), done = line * order->kept;
    const char *in = job->in + line * order->length * order->size;
    if (!job->positions) {
      sort_values(order, job->values + done * order->size, in, lines, tensa_host_data(&scratch));
      continue;
    }
    order_lines(order, job->positions + done, in, lines, tensa_host_data(&scratch));
    if (job->values)
      pick_values(order, job->values + done * order->size, in, job->positions + done, lines);
  }
}

tensa_status cpu_sort(const tensa_tensor *lines, bool descending, int64_t origin,
                      const tensa_tensor *values, const tensa_tensor *positions) {
  int last = lines->shape.ndim - 1;
  sort_job job = {.order = {.length = lines->shape.size[last],
                            .kept = (positions ? positions : values)->shape.size[last],
                            .origin = origin,
                            .size = tensa_dtypes[lines->dtype].size,
                            .format = format_of(lines->dtype, descending)},
                  .in = tensa_host_data(lines),
                  .values = values ? tensa_host_data(values) : NULL,
                  .positions = positions ? tensa_host_data(positions) : NULL};
  parallel_ranges(tensa_element_count(&lines->shape) / job.order.length,
                  job.order.length * 16 + job.order.kept * 48, sort_lines, &job);
  return job.out_of_memory ? TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory to sort") : TENSA_OK;
}
