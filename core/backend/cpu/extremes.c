// Extremes and their positions. A contiguous line is searched for its extreme and then for that
// value. Lines that lie side by side are searched together, and so are short ones, once they have
// been turned.
#include <stdalign.h>
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/lines.h"
#include "base/integers.h"

// A long or lone line is searched in pieces, so that threads and the kernel's operands can share
// it, and only the piece that holds the extreme is read twice.
enum { PIECE_BYTES = 32 << 10, MOST_PIECES = 512, LONE_LINE_BYTES = 2 << 10 };

typedef struct {
  line_set lines;
  elementwise_kernel *extremes;
  find_kernel *find;
  int64_t *positions, origin;
} search_job;

static void locate(void *context, int64_t index, const char *line, const void *extreme) {
  const search_job *job = context;
  job->positions[index] = job->origin + job->find(line, job->lines.length, extreme);
}

static void search_lines(void *context, int64_t first, int64_t end) {
  const search_job *job = context;
  visit_extremes(&job->lines, job->extremes, first, end, locate, context);
}

typedef struct {
  line_set lines;
  elementwise_kernel *extremes;
  char *out;
} value_job;

static void keep_value(void *context, int64_t index, const char *line, const void *extreme) {
  (void)line;
  const value_job *job = context;
  memcpy(job->out + index * job->lines.size, extreme, (size_t)job->lines.size);
}

static void keep_values(void *context, int64_t first, int64_t end) {
  const value_job *job = context;
  visit_extremes(&job->lines, job->extremes, first, end, keep_value, context);
}

static int64_t search_in_pieces(const search_job *search, const char *line) {
  int64_t length = search->lines.length, size = search->lines.size;
  int64_t count =
      smaller(round_up_to(divide_up(length * size, PIECE_BYTES), SEARCH_LINES), MOST_PIECES);
  // Pieces overlap by a few elements, in order to be of one length.
  int64_t step = length / count;
  uint64_t extremes[MOST_PIECES];
  value_job job = {
      {line, step * size, length - (count - 1) * step, size}, search->extremes, (char *)extremes};
  parallel_ranges(count, step * size, keep_values, &job);

  const void *all[SEARCH_LINES];
  uint64_t best[SEARCH_LINES];
  for (int i = 0; i < SEARCH_LINES; i++) all[i] = extremes;
  search->extremes(best, all, count);
  int64_t start = search->find(extremes, count, best) * step;
  return start + search->find(line + start * size, job.lines.length, best);
}

static void search_long_lines(void *context, int64_t first, int64_t end) {
  const search_job *job = context;
  for (int64_t line = first; line < end; line++)
    job->positions[line] = job->origin + search_in_pieces(job, line_at(&job->lines, line));
}

// A line this short has too few vectors to repay finishing it by itself.
enum { SHORT_LINE = 16, TURNED_BYTES = SHORT_LINE * SEARCH_COLUMNS };

typedef struct {
  column_search_kernel *search;
  bool largest;
  const char *values;
  grid layout; // of one sheet, in which each column is a line
  int64_t length, columns, sheet_stride;
  int64_t strip_columns, strips; // in a sheet
  int64_t *positions, origin;
} column_job;

static void search_strips(void *context, int64_t first, int64_t end) {
  const column_job *job = context;
  alignas(CACHE_LINE) char turned[TURNED_BYTES];
  int32_t found[SEARCH_COLUMNS];
  for (int64_t strip = first; strip < end; strip++) {
    int64_t sheet = strip / job->strips, column = strip % job->strips * job->strip_columns;
    int64_t count = smaller(job->strip_columns, job->columns - column);
    const char *in = job->values + sheet * job->sheet_stride + column * job->layout.column_stride;
    int64_t stride = job->layout.row_stride;
    if (job->layout.column_stride != job->layout.size) {
      gather(turned, in, job->layout, job->length, count);
      in = turned;
      stride = count * job->layout.size;
    }
    job->search(found, in, stride, job->length, count, job->largest);
    int64_t *out = job->positions + sheet * job->columns + column;
    for (int64_t i = 0; i < count; i++) out[i] = job->origin + found[i];
  }
}

static void search_side_by_side(const tensa_tensor *values, bool largest, int64_t origin,
                                int64_t *positions) {
  const tensa_dtype_traits *traits = &tensa_dtypes[values->dtype];
  bool has_sheets = values->shape.ndim == 3;
  int64_t size = traits->size, across = has_sheets ? 2 : 0;
  column_job job = {
      .search = cpu_kernels.search_columns[traits->computed],
      .largest = largest,
      .values = tensa_host_data(values),
      .layout = even_grid(size, values->strides[1] * size, values->strides[across] * size),
      .length = values->shape.size[1],
      .columns = values->shape.size[across],
      .sheet_stride = values->strides[0] * size,
      .positions = positions,
      .origin = origin,
  };
  int64_t sheets = has_sheets ? values->shape.size[0] : 1;
  int64_t widest = has_sheets ? SEARCH_COLUMNS : TURNED_BYTES / SHORT_LINE / size;
  int64_t share = divide_up(sheets * job.columns, tensa_thread_count());
  job.strip_columns = smaller(smaller(widest, job.columns), round_up_to(share, CACHE_LINE));
  job.strips = divide_up(job.columns, job.strip_columns);
  int64_t strip_bytes = job.strip_columns * (job.length * size + (int64_t)sizeof *positions);
  parallel_ranges(sheets * job.strips, strip_bytes, search_strips, &job);
}

tensa_status cpu_find_extremes(const tensa_tensor *values, bool largest, int64_t origin,
                               const tensa_tensor *positions) {
  const tensa_dtype_traits *traits = &tensa_dtypes[values->dtype];
  if (values->shape.ndim == 3 || values->shape.size[1] <= SHORT_LINE) {
    search_side_by_side(values, largest, origin, tensa_host_data(positions));
    return TENSA_OK;
  }
  search_job job = {
      .lines = lines_of(values),
      .extremes = (largest ? cpu_kernels.largest : cpu_kernels.smallest)[traits->computed],
      .find = cpu_kernels.find[traits->computed],
      .positions = tensa_host_data(positions),
      .origin = origin,
  };
  int64_t count = values->shape.size[0], line_bytes = job.lines.length * job.lines.size;
  int longest = count < SEARCH_LINES ? LONE_LINE_BYTES : SEARCH_LINES * PIECE_BYTES;
  bool in_pieces = line_bytes > longest;
  parallel_ranges(count, line_bytes + CACHE_LINE, in_pieces ? search_long_lines : search_lines,
                  &job);
  return TENSA_OK;
}

// Folding across such lines is as quick, since it keeps no positions.
enum { SHORT_INTEGER_LINE = 32 };

// Floats are left out, because a search could choose the other one of 0 and -0 than a fold does.
bool search_for_extremes(const plan *reduction, tensa_op combine) {
  const strided_loop *loop = &reduction->loop;
  const loop_operand *out = &loop->operands[0], *in = &loop->operands[1];
  const tensa_dtype_traits *traits = &tensa_dtypes[out->dtype];
  if ((combine != TENSA_OP_MINIMUM && combine != TENSA_OP_MAXIMUM) ||
      traits->kind >= TENSA_KIND_FLOAT || reduction->code.count > 1 ||
      reduction->code.steps[0].kind != STEP_LOAD || loop->shape.ndim != 2 || out->strides[0] != 1 ||
      out->strides[1] != 0 || in->strides[1] != 1)
    return false;
  int64_t count = loop->shape.size[0], length = loop->shape.size[1], size = traits->size;
  if (count < SEARCH_LINES || length <= SHORT_INTEGER_LINE || length > PIECE_BYTES / size)
    return false;
  value_job job = {
      .lines = {operand_address(in, in->offset), in->strides[0] * size, length, size},
      .extremes = (combine == TENSA_OP_MAXIMUM ? cpu_kernels.largest
                                               : cpu_kernels.smallest)[traits->computed],
      .out = operand_address(out, out->offset),
  };
  parallel_ranges(count, length * size + CACHE_LINE, keep_values, &job);
  return true;
}
