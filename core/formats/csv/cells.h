// What the text of one cell stands for.
#ifndef TENSA_FORMATS_CSV_CELLS_H
#define TENSA_FORMATS_CSV_CELLS_H

#include "formats/csv/records.h"

// Bits, so that a column can gather those of its cells. An empty cell has none.
enum {
  CELL_INTEGER = 1,
  CELL_LONG_INTEGER = 2, // fits int64, but float64 could alter it
  CELL_DECIMAL = 4,
  CELL_TEXT = 8,
};

// `decimal` is '.' or ','. With a comma, points may group the thousands.
int cell_kind(const csv_cell *cell, char decimal);

// Into int64 or float64, which the cell's kind must allow. An empty cell is NaN.
void cell_store_number(const csv_cell *cell, char decimal, tensa_dtype dtype, void *element);

// Undoes doubled quotes and a guard, in the cell's own bytes, so it can be done only once.
tensa_status cell_store_text(const csv_cell *cell, tensa_string *element);

// Whether a spreadsheet, or csv_read, might take the text for a formula, a number or a date. It is
// also true of such text after apostrophes, so that a guard can be told from the text's own.
bool needs_guard(const char *text, size_t length);

#endif
