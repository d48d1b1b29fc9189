// The first pass over the text, which checks its form and finds what each column holds.
#ifndef TENSA_FORMATS_CSV_SURVEY_H
#define TENSA_FORMATS_CSV_SURVEY_H

#include "formats/csv/records.h"

typedef struct {
  csv_cell name;
  int with_point, with_comma; // the kinds of its cells, under each decimal mark
  int64_t filled;             // cells that are not empty
  char decimal;               // the mark that is chosen
  bool has_decimal_comma;     // one that could not group thousands
} column_survey;

typedef struct {
  const csv_options *options;
  csv_cursor cursor; // at the first row
  tensa_tensor room; // holds `columns`; the caller releases it
  column_survey *columns;
  int64_t width;       // of the header
  int64_t count, rows; // of the table
  int64_t narrowest;   // of the rows
  const char *narrowest_at;
} table_survey;

// Takes a survey that has only its options.
tensa_status csv_survey(char *text, table_survey *survey);

// A line of nothing but a row's delimiters is a row of empty cells, unless no row follows it.
static inline bool is_blank_line(const table_survey *survey, bool is_blank, int64_t width) {
  return is_blank && (width == 1 || width < survey->width);
}

#endif
