// What the kernels for large tensors share. They see a loop as planes of rows of cells, where a
// cell is one element, or a short axis such as a pixel's channels. The three work dimensions are
// columns, rows and planes, and a work-group takes one block of a plane.
//
// On a GPU, neighbouring items take neighbouring cells, so that their accesses coalesce. On a CPU a
// group is a single item, whose loops the compiler vectorises.
#ifdef HAS_LANES
#define LANE ((index_t)get_local_id(0))
#define LANES ((index_t)get_local_size(0))
#define LINE ((index_t)get_local_id(1))
#define LINES ((index_t)get_local_size(1))
#else
#define LANE 0
#define LANES 1
#define LINE 0
#define LINES 1
#endif

#if defined(__clang__) && !defined(HAS_LANES) && !defined(NO_VECTORISER)
#define HAS_VECTORISER
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

// An input overlaps the output only if it is the output, so no element depends on another.
#ifdef HAS_VECTORISER
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT
#endif

#define CELL_AXIS 0
#define COLUMN_AXIS (CELL > 1)
#define ROW_AXIS (COLUMN_AXIS + 1)
#define EACH_MEMBER _Pragma("unroll") for (int member = 0; member < CELL; member++)

// Short strides along the cell, column and row axes are compiled in, which turns gathers into
// shuffles.
#define STRIDE(operand, axis)                                                                      \
  (known_strides[operand][axis] == UNKNOWN_STRIDE ? loop.operands[operand].stride[axis]            \
                                                  : known_strides[operand][axis])

// Moves to the first element of the block that starts at this column and row of the group's plane.
#define START_BLOCK(at, column, row)                                                               \
  do {                                                                                             \
    START(at, loop);                                                                               \
    MOVE(at, loop, COLUMN_AXIS, column);                                                           \
    MOVE(at, loop, ROW_AXIS, row);                                                                 \
    LOCATE(at, loop, ROW_AXIS + 1, loop.ndim, GROUP(2));                                           \
  } while (0)
