// Finding the delimiter and the header, from a file's first records.
#ifndef TENSA_FORMATS_CSV_LAYOUT_H
#define TENSA_FORMATS_CSV_LAYOUT_H

#include "formats/csv/records.h"

// Takes a cursor at the start of the text. Leaves it ready to read the header, or the first row if
// there is none.
tensa_status csv_find_layout(const csv_options *options, csv_cursor *cursor);

#endif
