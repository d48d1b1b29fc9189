// Tables of text, as spreadsheets and scripts save them. docs/csv.md has the rules.
#ifndef TENSA_FORMATS_CSV_CSV_H
#define TENSA_FORMATS_CSV_CSV_H

#include "io/atomic_file.h"
#include "io/source.h"
#include "tensa/strings.h"

enum { CSV_MOST_COLUMNS = 1 << 20, CSV_NO_HEADER = -1 };

// Whatever is zero is worked out from the file.
typedef struct {
  char delimiter, decimal;
  bool ignores_quotes;
  int64_t header; // its line, from 1, or CSV_NO_HEADER
  const char *encoding;
  const tensa_string *text_names; // of columns that are strings whatever they hold
  int64_t text_count;
} csv_options;

// Vectors of one length, row-major on the CPU, which no other thread can assign strings to.
typedef struct {
  int64_t count;
  tensa_tensor names;
  tensa_tensor *columns;
} csv_table;

// Gives a zeroed table room for its columns.
tensa_status csv_table_start(csv_table *table, int64_t count);
void csv_table_release(csv_table *table);

// The caller releases `out`, whatever the status.
tensa_status csv_read(byte_source source, const csv_options *options, csv_table *out);

// With `guards`, text that a spreadsheet would take for something else follows an apostrophe.
tensa_status csv_write(const csv_table *table, char delimiter, bool guards, atomic_file *file);

#endif
