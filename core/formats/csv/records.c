#include "formats/csv/records.h"

#include <inttypes.h>
#include <string.h>

// A line ends with LF, CRLF or CR.
static int line_end_bytes(const char *at) {
  return *at == '\r' ? 1 + (at[1] == '\n') : *at == '\n';
}

int64_t csv_line_at(const char *start, const char *at) {
  int64_t line = 1;
  for (; start < at; start++) line += line_end_bytes(start) == 1;
  return line;
}

void csv_skip_lines(csv_cursor *cursor, int64_t count) {
  for (; count > 0 && *cursor->at; count--) {
    cursor->at += strcspn(cursor->at, "\r\n");
    cursor->at += line_end_bytes(cursor->at);
  }
}

static bool ends_cell(char c, char delimiter) {
  return c == delimiter || c == '\n' || c == '\r' || c == '\0';
}

static tensa_status read_quoted(csv_cursor *cursor, csv_cell *cell) {
  char *close = strchr(++cell->bytes, '"');
  while (close && close[1] == '"') close = strchr(close + 2, '"');
  if (!close)
    return TENSA_FAIL(TENSA_FILE_ERROR,
                      "line %" PRId64 " opens a quote that is never closed: the file is truncated, "
                      "or needs quotes = false",
                      csv_line_at(cursor->start, cell->bytes));
  cell->length = (size_t)(close - cell->bytes);
  cursor->at = close + 1;
  while (*cursor->at == ' ' && cursor->delimiter != ' ') cursor->at++;
  if (ends_cell(*cursor->at, cursor->delimiter)) return TENSA_OK;
  cursor->has_stray_quote = true;
  return TENSA_FAIL(TENSA_FILE_ERROR,
                    "text follows the closing quote of a cell that starts on line %" PRId64
                    ": double the quotes inside it, or pass quotes = false",
                    csv_line_at(cursor->start, cell->bytes));
}

tensa_status csv_next_cell(csv_cursor *cursor, csv_cell *cell) {
  const char delimiter = cursor->delimiter;
  char *at = cursor->at;
  cell->follows_space = *at == ' ';
  while (cursor->skips_spaces && *at == ' ') at++;
  cell->bytes = at;
  cell->is_quoted = *at == '"' && !cursor->ignores_quotes;
  if (cell->is_quoted) {
    TENSA_TRY(read_quoted(cursor, cell));
    at = cursor->at;
  } else {
    while (!ends_cell(*at, delimiter)) at++;
    cell->length = (size_t)(at - cell->bytes);
  }
  cell->ends_record = *at != delimiter || *at == '\0';
  cursor->at = at + (cell->ends_record ? line_end_bytes(at) : 1);
  return TENSA_OK;
}

bool csv_is_blank(const csv_cell *cell) {
  for (size_t at = 0; at < cell->length; at++)
    if (cell->bytes[at] != ' ' && cell->bytes[at] != '\t') return false;
  return !cell->is_quoted;
}
