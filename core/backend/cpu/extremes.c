// argmax and argmin of contiguous lines.
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/lines.h"
#include "base/integers.h"

// A long line is searched in pieces, so that threads can share it, and only the piece that holds
// the extreme is read twice.
enum { PIECE_BYTES = 32 << 10, MOST_PIECES = 512 };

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
  const search_job *search;
  line_set pieces;
  uint64_t extremes[MOST_PIECES];
} pieces_job;

static void record(void *context, int64_t index, const char *line, const void *extreme) {
  (void)line;
  pieces_job *job = context;
  memcpy((char *)job->extremes + index * job->search->lines.size, extreme,
         (size_t)job->search->lines.size);
}

static void search_pieces(void *context, int64_t first, int64_t end) {
  const pieces_job *job = context;
  visit_extremes(&job->pieces, job->search->extremes, first, end, record, context);
}

static int64_t search_in_pieces(const search_job *search, const char *line) {
  int64_t length = search->lines.length, size = search->lines.size;
  int64_t count = smaller(divide_up(length * size, PIECE_BYTES), MOST_PIECES);
  // Pieces overlap by a few elements, in order to be of one length.
  int64_t step = length / count;
  pieces_job job;
  job.search = search;
  job.pieces = (line_set){line, step * size, length - (count - 1) * step, size};
  parallel_ranges(count, step * size, search_pieces, &job);

  const void *all[SEARCH_LINES];
  uint64_t best[SEARCH_LINES];
  for (int i = 0; i < SEARCH_LINES; i++) all[i] = job.extremes;
  search->extremes(best, all, count);
  int64_t start = search->find(job.extremes, count, best) * step;
  return start + search->find(line + start * size, job.pieces.length, best);
}

static void search_long_lines(void *context, int64_t first, int64_t end) {
  const search_job *job = context;
  for (int64_t line = first; line < end; line++)
    job->positions[line] = job->origin + search_in_pieces(job, line_at(&job->lines, line));
}

tensa_status cpu_find_extremes(const tensa_tensor *values, bool largest, int64_t origin,
                               const tensa_tensor *positions) {
  const tensa_dtype_traits *traits = &tensa_dtypes[values->dtype];
  search_job job = {
      .lines = lines_of(values),
      .extremes = (largest ? cpu_kernels.largest : cpu_kernels.smallest)[traits->computed],
      .find = cpu_kernels.find[traits->computed],
      .positions = tensa_host_data(positions),
      .origin = origin,
  };
  int64_t count = values->shape.size[0], line_bytes = job.lines.length * job.lines.size;
  bool in_pieces = line_bytes > (count < SEARCH_LINES ? 1 : SEARCH_LINES) * (int64_t)PIECE_BYTES;
  parallel_ranges(count, line_bytes + CACHE_LINE, in_pieces ? search_long_lines : search_lines,
                  &job);
  return TENSA_OK;
}
