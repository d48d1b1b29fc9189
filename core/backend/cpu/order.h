// Finds the positions of a line's smallest keys, in stable order.
#ifndef TENSA_BACKEND_CPU_ORDER_H
#define TENSA_BACKEND_CPU_ORDER_H

#include "backend/cpu/kernels/kernels.h"

// What a batch of lines has in common.
typedef struct {
  int64_t length, kept, origin;
  int size; // of an element
  key_format format;
} line_order;

// How many int64 order_lines needs for its work.
int64_t order_scratch(const line_order *order, int64_t lines);

void order_lines(const line_order *order, int64_t *positions, const char *values, int64_t lines,
                 int64_t *scratch);

#endif
