#include "formats/csv/survey.h"

#include <inttypes.h>
#include <string.h>

#include "formats/csv/cells.h"
#include "formats/csv/layout.h"

static tensa_status read_header(table_survey *survey, csv_cursor *cursor) {
  char *start = cursor->at;
  survey->width = 0;
  for (csv_cell cell = {0}; !cell.ends_record;) {
    TENSA_TRY(csv_next_cell(cursor, &cell));
    if (++survey->width > CSV_MOST_COLUMNS)
      return TENSA_FAIL(TENSA_FILE_ERROR, "it has more than %d columns", CSV_MOST_COLUMNS);
  }
  cursor->at = start;
  size_t bytes = (size_t)survey->width * sizeof(column_survey);
  TENSA_TRY(
      tensa_empty(&(tensa_shape){1, {(int64_t)bytes}}, TENSA_UINT8, tensa_cpu(), &survey->room));
  survey->columns = memset(tensa_host_data(&survey->room), 0, bytes);
  for (int64_t at = 0; at < survey->width && survey->options->header != CSV_NO_HEADER; at++) {
    csv_cell *name = &survey->columns[at].name;
    TENSA_TRY(csv_next_cell(cursor, name));
    for (; !name->is_quoted && name->length > 0 && *name->bytes == ' '; name->length--)
      name->bytes++;
    while (!name->is_quoted && name->length > 0 && name->bytes[name->length - 1] == ' ')
      name->length--;
  }
  return TENSA_OK;
}

static bool has_decimal_comma(const csv_cell *cell) {
  const char *comma = memchr(cell->bytes, ',', cell->length);
  if (!comma) return false;
  const char *first = cell->bytes + strspn(cell->bytes, " +-");
  return *first == '0' || comma - first > 3 || strspn(comma + 1, "0123456789") != 3;
}

static void survey_cell(const csv_cell *cell, bool tries_comma, column_survey *column) {
  bool is_text = column->with_point & CELL_TEXT;
  int kind = is_text ? CELL_TEXT : cell_kind(cell, '.');
  column->with_point |= kind;
  if (tries_comma && !(column->with_comma & CELL_TEXT)) {
    kind = cell_kind(cell, ',');
    column->with_comma |= kind;
    column->has_decimal_comma = column->has_decimal_comma || has_decimal_comma(cell);
  }
  column->filled += kind != 0;
}

static tensa_status reject_row(const table_survey *survey, const char *row, const char *amount) {
  return TENSA_FAIL(TENSA_FILE_ERROR,
                    "line %" PRId64 " has %s cells than the %" PRId64 " of the %s",
                    csv_line_at(survey->cursor.start, row), amount, survey->width,
                    survey->options->header == CSV_NO_HEADER ? "first row" : "header");
}

static tensa_status survey_rows(table_survey *survey, csv_cursor *cursor) {
  char decimal = survey->options->decimal;
  bool tries_comma = decimal ? decimal == ',' : cursor->delimiter != ',';
  survey->rows = 0;
  survey->narrowest = survey->width;
  for (int64_t rows = 0; *cursor->at;) {
    const char *start = cursor->at;
    int64_t width = 0;
    bool is_blank = true;
    for (csv_cell cell = {0}; !cell.ends_record; width++) {
      TENSA_TRY(csv_next_cell(cursor, &cell));
      if (csv_is_blank(&cell)) continue;
      is_blank = false;
      if (width < survey->width)
        survey_cell(&cell, tries_comma, &survey->columns[width]);
      else if (cell.length > 0)
        return reject_row(survey, start, "more");
    }
    if (is_blank_line(survey, is_blank, width)) continue;
    rows++;
    if (!is_blank) survey->rows = rows;
    if (width >= survey->narrowest) continue;
    survey->narrowest = width;
    survey->narrowest_at = start;
  }
  return TENSA_OK;
}

// Without those at the end that have neither a name nor a value, as after a trailing delimiter.
static int64_t count_columns(const table_survey *survey) {
  int64_t count = survey->width;
  for (const column_survey *last = &survey->columns[count - 1]; count > 1; last--, count--)
    if (last->name.length > 0 || last->filled > 0) break;
  return count;
}

static tensa_status survey_with(csv_cursor *cursor, table_survey *survey) {
  TENSA_TRY(csv_find_layout(survey->options, cursor));
  TENSA_TRY(read_header(survey, cursor));
  survey->cursor = *cursor;
  TENSA_TRY(survey_rows(survey, cursor));
  survey->count = count_columns(survey);
  return survey->narrowest < survey->count ? reject_row(survey, survey->narrowest_at, "fewer")
                                           : TENSA_OK;
}

tensa_status csv_survey(char *text, table_survey *survey) {
  csv_cursor cursor = {
      .start = text, .at = text, .ignores_quotes = survey->options->ignores_quotes};
  tensa_status status = survey_with(&cursor, survey);
  if (!cursor.has_stray_quote || cursor.delimiter != '\t') return status;
  // Many programs write tabs and quote nothing, which a cell like "Hi," he said gives away.
  return survey_with(&(csv_cursor){.start = text, .at = text, .ignores_quotes = true}, survey);
}
