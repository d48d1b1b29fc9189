// Walks over contiguous lines, several at a time, since hardware only prefetches so far along one.
#ifndef TENSA_BACKEND_CPU_LINES_H
#define TENSA_BACKEND_CPU_LINES_H

#include "backend/cpu/kernels/kernels.h"
#include "base/integers.h"
#include "tensa/tensor.h"

typedef struct {
  const char *first;
  int64_t stride; // in bytes
  int64_t length, size;
} line_set;

// For a tensor {lines, length} whose last stride is 1.
static inline line_set lines_of(const tensa_tensor *tensor) {
  int64_t size = tensa_dtypes[tensor->dtype].size;
  return (line_set){tensa_host_data(tensor), tensor->strides[0] * size, tensor->shape.size[1],
                    size};
}

static inline const char *line_at(const line_set *lines, int64_t index) {
  return lines->first + index * lines->stride;
}

typedef void line_visitor(void *context, int64_t index, const char *line, const void *extreme);

// Finds the extreme of each line from `first` up to `end`, and hands both to `visit` while the line
// is still in the cache. The lines are not taken in order.
SPECIALISED void visit_extremes(const line_set *lines, elementwise_kernel *extremes, int64_t first,
                                int64_t end, line_visitor *visit, void *context) {
  int64_t share = divide_up(end - first, SEARCH_LINES);
  for (int64_t lowest = first; lowest < first + share; lowest++) {
    const void *in[SEARCH_LINES];
    uint64_t found[SEARCH_LINES];
    for (int64_t i = 0; i < SEARCH_LINES; i++)
      in[i] = line_at(lines, lowest + i * share < end ? lowest + i * share : lowest);
    extremes(found, in, lines->length);
    for (int64_t i = 0; i < SEARCH_LINES && lowest + i * share < end; i++)
      visit(context, lowest + i * share, in[i], (const char *)found + i * lines->size);
  }
}

#endif
