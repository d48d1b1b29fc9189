// Cutting text into records and cells.
//
// libcsv cannot do this for us. It does not say which cells were quoted, its strict mode refuses
// the cell 5" disk, and its lenient mode lets one stray quote swallow the lines that follow.
#ifndef TENSA_FORMATS_CSV_RECORDS_H
#define TENSA_FORMATS_CSV_RECORDS_H

#include "formats/csv/csv.h"

// The text ends at its only zero byte.
typedef struct {
  const char *start;
  char *at;
  char delimiter; // 0 if every line is one cell
  bool ignores_quotes;
  bool skips_spaces;    // at the start of a cell
  bool has_stray_quote; // the cause of a failure
} csv_cursor;

typedef struct {
  char *bytes; // without the quotes around them, but with those inside still doubled
  size_t length;
  bool is_quoted, follows_space, ends_record;
} csv_cell;

// Reads a file as UTF-8, without a byte order mark, into `room`.
tensa_status csv_read_text(byte_source *source, const char *encoding, tensa_tensor *room,
                           char **text);

tensa_status csv_next_cell(csv_cursor *cursor, csv_cell *cell);

// Neither quoted nor more than spaces.
bool csv_is_blank(const csv_cell *cell);

// Counts from 1.
int64_t csv_line_at(const char *start, const char *at);

// Stops at the end of the text.
void csv_skip_lines(csv_cursor *cursor, int64_t count);

#endif
