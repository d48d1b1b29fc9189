// Chooses each column's dtype from the survey, and fills it in a second pass over the text.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/csv/cells.h"
#include "formats/csv/survey.h"
#include "io/printable.h"

tensa_status csv_table_start(csv_table *table, int64_t count) {
  if (count > CSV_MOST_COLUMNS)
    return TENSA_REJECT("a table has at most %d columns", CSV_MOST_COLUMNS);
  table->columns = calloc((size_t)count + 1, sizeof *table->columns);
  if (!table->columns) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
  table->count = count;
  return tensa_empty(&(tensa_shape){1, {count}}, TENSA_STRING, tensa_cpu(), &table->names);
}

void csv_table_release(csv_table *table) {
  while (table->count > 0) tensa_release(&table->columns[--table->count]);
  free(table->columns);
  table->columns = NULL;
  tensa_release(&table->names);
}

static bool is_decimal(int kinds) { return kinds & CELL_DECIMAL && !(kinds & CELL_TEXT); }

static bool needs_comma(const column_survey *column) {
  return is_decimal(column->with_comma) && column->with_point & CELL_TEXT;
}

static bool needs_point(const column_survey *column) {
  return is_decimal(column->with_point) && column->with_comma & CELL_TEXT;
}

// As is 1.234, where points may also group thousands.
static bool differs_by_mark(const column_survey *column) {
  return column->with_comma && !((column->with_point | column->with_comma) & CELL_TEXT) &&
         column->with_point != column->with_comma;
}

// Only semicolons imply decimal commas. Between tabs, 3,14 is as likely to be a list of labels.
static tensa_status choose_decimal(const table_survey *survey, bool file_needs_point,
                                   const tensa_string *name, column_survey *column) {
  char given = survey->options->decimal;
  bool has_semicolons = survey->cursor.delimiter == ';';
  column->decimal = (char)(given ? given : needs_comma(column) ? ',' : '.');
  bool doubts_points = has_semicolons && differs_by_mark(column) && !file_needs_point;
  bool doubts_commas =
      needs_comma(column) && (!has_semicolons || (file_needs_point && !column->has_decimal_comma));
  if (given || !(doubts_points || doubts_commas)) return TENSA_OK;
  return TENSA_FAIL(TENSA_FILE_ERROR,
                    "the %s in column \"%s\" may or may not mark decimals; pass decimal = \",\" or "
                    "\".\"",
                    doubts_points ? "points" : "commas",
                    printable(tensa_string_bytes(name), tensa_string_length(name)).text);
}

static tensa_dtype choose_dtype(const column_survey *column, int64_t rows) {
  int kinds = column->decimal == ',' ? column->with_comma : column->with_point;
  if (kinds == 0 || kinds & CELL_TEXT) return TENSA_STRING;
  if (!(kinds & CELL_DECIMAL) && column->filled == rows) return TENSA_INT64;
  return kinds & CELL_LONG_INTEGER ? TENSA_STRING : TENSA_FLOAT64;
}

static bool is_listed_as_text(const csv_options *options, const tensa_string *name) {
  for (int64_t at = 0; at < options->text_count; at++)
    if (strcmp(tensa_string_bytes(&options->text_names[at]), tensa_string_bytes(name)) == 0)
      return true;
  return false;
}

static tensa_status store_name(const column_survey *column, int64_t at, tensa_string *out) {
  if (column->name.length > 0) return cell_store_text(&column->name, out);
  char name[32];
  return tensa_string_store(out, name, (size_t)sprintf(name, "column_%" PRId64, at + 1));
}

static tensa_status make_columns(table_survey *survey, csv_table *out) {
  int64_t count = survey->count;
  TENSA_TRY(csv_table_start(out, count));
  bool has_points = false, has_commas = false;
  for (int64_t at = 0; at < count; at++) {
    has_points |= needs_point(&survey->columns[at]);
    has_commas |= needs_comma(&survey->columns[at]) && survey->columns[at].has_decimal_comma;
  }
  tensa_string *names = tensa_host_data(&out->names);
  for (int64_t at = 0; at < count; at++) {
    column_survey *column = &survey->columns[at];
    TENSA_TRY(store_name(column, at, &names[at]));
    bool is_text = is_listed_as_text(survey->options, &names[at]);
    if (!is_text) TENSA_TRY(choose_decimal(survey, has_points && !has_commas, &names[at], column));
    TENSA_TRY(tensa_empty(&(tensa_shape){1, {survey->rows}},
                          is_text ? TENSA_STRING : choose_dtype(column, survey->rows), tensa_cpu(),
                          &out->columns[at]));
  }
  return TENSA_OK;
}

// What a blank line stores, the next row replaces.
static tensa_status fill_columns(table_survey *survey, const csv_table *table) {
  for (int64_t row = 0; row < survey->rows;) {
    int64_t width = 0;
    bool is_blank = true;
    for (csv_cell cell = {0}; !cell.ends_record; width++) {
      TENSA_TRY(csv_next_cell(&survey->cursor, &cell));
      is_blank = is_blank && csv_is_blank(&cell);
      if (width >= table->count) continue;
      const tensa_tensor *column = &table->columns[width];
      void *element = (char *)tensa_host_data(column) + row * tensa_dtypes[column->dtype].size;
      if (column->dtype == TENSA_STRING)
        TENSA_TRY(cell_store_text(&cell, element));
      else
        cell_store_number(&cell, survey->columns[width].decimal, column->dtype, element);
    }
    row += !is_blank_line(survey, is_blank, width);
  }
  return TENSA_OK;
}

tensa_status csv_read(byte_source source, const csv_options *options, csv_table *out) {
  TENSA_SCOPED tensa_tensor room = {0};
  char *text = NULL;
  csv_table_release(out);
  TENSA_TRY(csv_read_text(&source, options->encoding, &room, &text));
  table_survey survey = {.options = options};
  tensa_status status = csv_survey(text, &survey);
  if (status == TENSA_OK) status = make_columns(&survey, out);
  if (status == TENSA_OK) status = fill_columns(&survey, out);
  tensa_release(&survey.room);
  return status;
}
