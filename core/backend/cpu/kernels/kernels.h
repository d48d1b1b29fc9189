// The innermost loops. The files in this folder are compiled once per instruction set, and
// tensa_cpu() installs the best one that the machine runs.
#ifndef TENSA_BACKEND_CPU_KERNELS_KERNELS_H
#define TENSA_BACKEND_CPU_KERNELS_KERNELS_H

#include <stddef.h>

#include "backend/resize_pass.h"
#include "tensa/op_table.h"

enum { CACHE_LINE = 64, VECTOR_BYTES = 16, MAX_WINDOWS = 6, MAX_VECTORS = 5 };
enum { FOLD_INPUTS = 8, FOLDED_LINE_BYTES = 128, SEARCH_LINES = 4, SEARCH_COLUMNS = 1024 };

// For functions that are only fast once a size or a function that they take is a constant.
#define SPECIALISED static inline __attribute__((always_inline))

// For short loops whose arrays belong in registers.
#define UNROLLED _Pragma("GCC unroll 16")

// The pragma tells the compiler that `out` aliasing an input is harmless.
#define EACH_ELEMENT _Pragma("omp simd") for (int64_t i = 0; i < count; i++)

// All arrays are contiguous. `out` may be one of the inputs, but may not otherwise overlap them.
typedef void elementwise_kernel(void *out, const void *const *in, int64_t count);

// One vector of packed bytes, picked out of a few 16-byte windows of memory.
typedef struct {
  int64_t window_start[MAX_WINDOWS];        // in bytes from its group's first element
  uint8_t picks[MAX_WINDOWS][VECTOR_BYTES]; // for each packed byte, its place in the window
} vector_pattern;

// A group is the fewest rows that fill whole vectors: 16 RGB pixels make three.
typedef struct {
  int vector_count, window_count;
  int64_t advance; // in bytes of the input, from one group to the next
  vector_pattern vectors[MAX_VECTORS];
} shuffle_pattern;

enum { NOT_IN_WINDOW = 0x80 };

// A grid of elements in memory, with strides and offsets in bytes.
typedef struct {
  int64_t size, row_stride, column_stride;
  const int64_t *row_offsets; // NULL unless the rows are unevenly spaced
} grid;

static inline int64_t row_offset(const grid *layout, int64_t row) {
  return layout->row_offsets ? layout->row_offsets[row] : row * layout->row_stride;
}

static inline grid even_grid(int64_t size, int64_t row_stride, int64_t column_stride) {
  return (grid){size, row_stride, column_stride, NULL};
}

// The start of a cache line, held back in case the next write completes it.
typedef struct {
  char *end;                  // where that write would begin; NULL before the first
  char bytes[2 * CACHE_LINE]; // the line's worth before `end`, and room for that after it
} partial_line;

// The position from 0 of the first element that equals `wanted`, or that is NaN if that is.
typedef int64_t find_kernel(const void *values, int64_t count, const void *wanted);

// For each of up to SEARCH_COLUMNS contiguous columns, the row of its first extreme or NaN.
typedef void column_search_kernel(int32_t *positions, const char *in, int64_t row_stride,
                                  int64_t rows, int64_t count, bool largest);

// Makes one line of `length` elements out of those from `in` on, which are `stride` bytes apart.
typedef void blend_kernel(void *out, const char *in, int64_t stride, const int32_t *taps,
                          int64_t length);

// Sorts signed integers in place. `spare` has room for as many.
typedef void sort_kernel(void *values, void *spare, int64_t count);

// How elements become keys: signed integers whose rising order is the one that is wanted.
typedef struct {
  int64_t infinity; // its bits, or 0 unless the elements are floats
  int64_t flipped;  // the bits to invert at the end
} key_format;

// A reversed line has no ties.
typedef enum { IN_ORDER = 1, REVERSED = 2, UNORDERED = IN_ORDER | REVERSED } line_trend;

typedef struct {
  // These keys are as wide as the elements, but at least int32. Returns whether there was a -0 or
  // a NaN, whose bits `decode` cannot give back.
  bool (*encode)(void *keys, const void *values, int64_t count, key_format format);
  void (*encode_wide)(int64_t *keys, const void *values, int64_t count, key_format format);
  // May work in place if the widths are the same.
  void (*decode)(void *values, const void *keys, int64_t count, key_format format);
  // Copies a line's zeros and NaNs, in their order, to where they belong in its sorted form.
  void (*restore)(void *sorted, const void *values, int64_t count, key_format format);
  line_trend (*trend)(const void *values, int64_t count, key_format format);
} key_kernels;

typedef struct {
  elementwise_kernel *apply[TENSA_OP_COUNT][TENSA_DTYPE_COUNT];
  elementwise_kernel *convert[TENSA_DTYPE_COUNT][TENSA_DTYPE_COUNT]; // [to][from]

  // These combine FOLD_INPUTS operands pairwise. The second adds 8 and 16-bit integers as int32.
  elementwise_kernel *fold_eight[TENSA_OP_COUNT][TENSA_DTYPE_COUNT];
  elementwise_kernel *add_eight_widened[TENSA_DTYPE_COUNT];
  elementwise_kernel *add_eight_squares[TENSA_DTYPE_COUNT]; // for floats

  // May be NULL. Folds one line of at least FOLDED_LINE_BYTES, of which it takes that much per
  // step.
  elementwise_kernel *fold_line[TENSA_OP_COUNT][TENSA_DTYPE_COUNT];

  // These give the extreme of each of SEARCH_LINES operands, or a NaN if it has one.
  elementwise_kernel *largest[TENSA_DTYPE_COUNT], *smallest[TENSA_DTYPE_COUNT];
  find_kernel *find[TENSA_DTYPE_COUNT];
  column_search_kernel *search_columns[TENSA_DTYPE_COUNT];

  // For some operations, a faster form whose second operand is a single element.
  elementwise_kernel *apply_one[TENSA_OP_COUNT][TENSA_DTYPE_COUNT];
  // For floats: multiplies by the reciprocal of such an operand.
  elementwise_kernel *scale_down[TENSA_DTYPE_COUNT];

  // May both be NULL. The first gives some multiple of exp(x - largest), for a finite `largest`.
  // The second divides those by their sum. Either second operand is a single element.
  elementwise_kernel *softmax_weights[TENSA_DTYPE_COUNT], *softmax_shares[TENSA_DTYPE_COUNT];

  blend_kernel *blend[RESIZE_FORMULA_COUNT];

  // y += a * x, for some rows under the diagonal in four columns of a symmetric matrix, and for
  // their mirror image.
  void (*multiply_both_ways)(double *y, const double *x, const double *a, int64_t leading,
                             int64_t column, int64_t first_row, int64_t end_row);

  sort_kernel *sort_int32, *sort_int64;
  const key_kernels *keys[sizeof(int64_t) + 1]; // by the size of an element

  // The grids have one element size, and do not overlap.
  void (*move)(char *out, const grid *to, const char *in, const grid *from, int64_t rows,
               int64_t columns);

  // NULL where there is no byte shuffle.
  void (*shuffle)(char *out, const char *in, const shuffle_pattern *pattern, int64_t groups);

  // A copy, of at least a cache line, that bypasses the cache. Finishing writes what is held back
  // and lets other threads see it all. NULL where stores have no such form.
  void (*stream)(partial_line *held, char *out, const char *in, int64_t bytes);
  void (*finish_streaming)(partial_line *held, int64_t count);
} kernel_table;

extern kernel_table cpu_kernels;

// These move between a grid and packed rows.
static inline void gather(char *out, const char *in, grid from, int64_t rows, int64_t columns) {
  grid packed = even_grid(from.size, columns * from.size, from.size);
  cpu_kernels.move(out, &packed, in, &from, rows, columns);
}

static inline void scatter(char *out, const char *in, grid to, int64_t rows, int64_t columns) {
  grid packed = even_grid(to.size, columns * to.size, to.size);
  cpu_kernels.move(out, &to, in, &packed, rows, columns);
}

// In bytes: a core's own two data caches, and the last, which it shares.
extern struct cache_sizes { int64_t first, second, last; } cpu_caches;

// Beside its input, a result this large will have left the cache before anything reads it.
static inline bool is_worth_streaming(int64_t bytes) {
  return cpu_kernels.stream && bytes >= cpu_caches.last / 2;
}

// The files of this folder. Later ones may replace kernels of earlier ones. Those marked `widest`
// are bound by arithmetic, and so are also compiled for AVX-512. SLEEF's bits could change with
// that.
// clang-format off
#define KERNEL_FILES(X, set, widest) \
  X(elementwise, widest) X(complex, set) X(comparisons, set) X(conversions, set) \
  X(remainders, set) X(philox, set) X(library, set) X(exp, widest) X(sine, widest) \
  X(quicksort, set) X(sort_keys, set) X(movement, set) X(shuffle, set) X(streaming, set) \
  X(resize, widest) X(wide, set) X(symmetric, set)
// clang-format on

#define DECLARE_INSTALLER(file, set) void install_##file##_##set(kernel_table *table);
KERNEL_FILES(DECLARE_INSTALLER, baseline, baseline)
KERNEL_FILES(DECLARE_INSTALLER, avx2, avx2)
KERNEL_FILES(DECLARE_INSTALLER, avx512, avx512)

#endif
