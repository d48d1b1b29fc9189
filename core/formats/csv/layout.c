#include "formats/csv/layout.h"

#include <inttypes.h>
#include <string.h>

#include "base/integers.h"
#include "formats/csv/cells.h"

enum { SAMPLED = 100 };

typedef struct {
  char *start;
  int64_t width;   // its cells
  int64_t filled;  // those up to the last that is not blank
  int64_t numbers; // those that are numbers
  int64_t texts;   // those that are neither numbers nor empty
  bool follows_blank, is_spaced;
} record;

// The first records that are not blank, as one delimiter cuts them.
typedef struct {
  char delimiter;
  int count;
  record records[SAMPLED];
  int64_t width;        // the commonest one above 1, or else 1
  int misfits;          // records of another width
  int64_t inner_quotes; // cells with a quote that does not start them
} sample;

// An id such as 007 counts, since it is no likelier to be a name.
static bool is_number(const csv_cell *cell) {
  return (cell->length > 0 && strspn(cell->bytes, "0123456789") >= cell->length) ||
         ((cell_kind(cell, '.') | cell_kind(cell, ',')) & ~CELL_TEXT);
}

static tensa_status read_record(csv_cursor *cursor, record *out, int64_t *inner_quotes) {
  *out = (record){.start = cursor->at, .is_spaced = true};
  for (csv_cell cell = {0}; !cell.ends_record;) {
    TENSA_TRY(csv_next_cell(cursor, &cell));
    out->width++;
    if (csv_is_blank(&cell)) continue;
    out->filled = out->width;
    out->numbers += is_number(&cell);
    out->texts += cell.length > 0 && !is_number(&cell);
    out->is_spaced &= out->width == 1 || cell.follows_space;
    *inner_quotes += !cell.is_quoted && memchr(cell.bytes, '"', cell.length);
  }
  out->is_spaced &= out->filled > 1;
  return TENSA_OK;
}

static int count_of_width(const sample *taken, int64_t width, int first) {
  int count = 0;
  for (int at = first; at < taken->count; at++) count += taken->records[at].width == width;
  return count;
}

static void take_sample(csv_cursor cursor, char delimiter, sample *out) {
  *out = (sample){.delimiter = delimiter, .width = 1};
  cursor.delimiter = delimiter;
  cursor.skips_spaces = true;
  bool follows_blank = false, is_cut = true;
  while (*cursor.at && out->count < SAMPLED && is_cut) {
    record *next = &out->records[out->count];
    is_cut = read_record(&cursor, next, &out->inner_quotes) == TENSA_OK;
    next->follows_blank = follows_blank;
    follows_blank = next->filled == 0;
    out->count += is_cut && next->filled > 0;
  }
  for (int at = 0, most = 0; at < out->count; at++) {
    int64_t width = out->records[at].width;
    int count = count_of_width(out, width, 0);
    if (width == 1 || count < most) continue;
    most = count;
    out->width = width;
  }
  out->misfits = out->count - count_of_width(out, out->width, 0) + (is_cut ? 0 : SAMPLED);
}

// A single column of sentences has a comma here and there, but not in a run of lines.
static bool is_table(const sample *taken) {
  int first = 0;
  while (first < taken->count && taken->records[first].width == 1) first++;
  int fitting = count_of_width(taken, taken->width, first);
  return first < taken->count &&
         (first == 0 || (fitting > 1 && fitting > count_of_width(taken, 1, first)));
}

// Negative if the first fits the file better.
static int64_t compare_samples(const sample *a, const sample *b) {
  return a->misfits != b->misfits ? a->misfits - b->misfits : a->inner_quotes - b->inner_quotes;
}

static tensa_status choose_delimiter(const csv_cursor *cursor, sample *best) {
  bool is_found = false, is_tied = false;
  for (const char *delimiter = "\t,;|"; *delimiter; delimiter++) {
    sample next;
    take_sample(*cursor, *delimiter, &next);
    if (!is_table(&next)) continue;
    int64_t order = is_found ? compare_samples(&next, best) : -1;
    is_tied |= order == 0 && best->delimiter == ',' && *delimiter == ';';
    if (order >= 0) continue;
    *best = next;
    is_found = true;
    is_tied = false;
  }
  if (is_tied)
    return TENSA_FAIL(TENSA_FILE_ERROR,
                      "both commas and semicolons could be its delimiter; pass delimiter");
  if (is_found) return TENSA_OK;
  take_sample(*cursor, ',', best);
  if (best->width > 1) take_sample(*cursor, 0, best);
  return TENSA_OK;
}

static tensa_status reject_header(const csv_cursor *cursor, const record *header,
                                  const char *doubt) {
  return TENSA_FAIL(TENSA_FILE_ERROR,
                    "line %" PRId64 " %s; pass header = the line of the names, or false for none",
                    csv_line_at(cursor->start, header->start), doubt);
}

// The first record that is as full as the fullest row. What is above it may be a title.
static int first_full(const sample *taken) {
  int64_t fullest = 0;
  for (int at = 0; at < taken->count; at++)
    if (taken->records[at].width == taken->width)
      fullest = larger(fullest, taken->records[at].filled);
  int first = 0;
  while (taken->records[first].filled != fullest) first++;
  return first;
}

static bool has_more_numbers_below(const sample *taken, int at) {
  return at + 1 < taken->count && taken->records[at + 1].numbers > taken->records[at].numbers;
}

// In a file with a blank line after every line, one means nothing.
static bool is_after_gap(const sample *taken, int at) {
  return taken->records[at].follows_blank &&
         (at + 1 == taken->count || !taken->records[at + 1].follows_blank);
}

// Lines above a header are dropped, so this takes a sign that they are neither names nor rows.
static bool is_below_title(const sample *taken, int at) {
  bool are_lone = true, are_prose = true; // every line above is one cell, or that or a sentence
  for (const record *line = taken->records; line < &taken->records[at]; line++) {
    are_lone &= line->filled == 1;
    are_prose &= line->filled == 1 || line->is_spaced;
  }
  bool has_gap = is_after_gap(taken, at), tops_numbers = has_more_numbers_below(taken, at);
  if (are_lone) return has_gap || tops_numbers || at == 1 || taken->records[0].width == 1;
  return taken->records[at].numbers == 0 && (has_gap || (are_prose && tops_numbers));
}

// Lines such as "Smith, John" below one name look like a table below a title.
static bool may_be_one_column(const sample *taken, int at) {
  const record *header = &taken->records[at];
  return at > 0 && taken->records[0].width == 1 && header->numbers == 0 &&
         !is_after_gap(taken, at) && !has_more_numbers_below(taken, at) &&
         (header->is_spaced || !strchr(",\t", taken->delimiter));
}

// A title can have as many cells as the names below it, as "Sales, March" has above "day,total".
static bool may_be_title(const sample *taken, int at) {
  const record *header = &taken->records[at], *next = header + 1;
  return has_more_numbers_below(taken, at + 1) && next->numbers == 0 &&
         (is_after_gap(taken, at + 1) || (header->is_spaced && !next->is_spaced));
}

// A spreadsheet pads its notes with empty cells, so they look like a header that lacks some names.
static bool may_be_padded_note(const sample *taken, int at, int full) {
  const record *line = &taken->records[at];
  return at < full && line->width == taken->width &&
         (line->filled == 1 ||
          (taken->records[full].numbers == 0 && has_more_numbers_below(taken, full)));
}

// In a single column, two lines of text above nothing but numbers.
static bool may_top_one_name(const sample *taken) {
  int numbers = 0;
  for (int at = 2; at < taken->count; at++) numbers += taken->records[at].numbers > 0;
  return taken->width == 1 && taken->records[1].texts > 0 && numbers > 1 &&
         numbers == taken->count - 2;
}

// A row may lack a number that the next one has. But pandas leaves its index without a name.
static bool is_like_next(const sample *taken, int at) {
  const record *line = &taken->records[at], *next = line + 1;
  return at + 1 < taken->count &&
         (line->numbers == next->numbers ||
          (line->texts == next->texts && *line->start != taken->delimiter));
}

static tensa_status find_header(const csv_cursor *cursor, const sample *taken, int *out) {
  int full = first_full(taken), at = is_below_title(taken, full) ? full : 0;
  const record *header = &taken->records[at];
  if (header->numbers > 0 && (header->numbers == header->filled || is_like_next(taken, at)))
    return reject_header(cursor, header, "has numbers, so it could be a row or the names");
  if (may_be_one_column(taken, at))
    return reject_header(cursor, header, "could be the names below a title, or a row of text");
  if (may_be_title(taken, at) || may_be_padded_note(taken, at, full) || may_top_one_name(taken))
    return reject_header(cursor, header, "could be a title or the names");
  *out = at;
  return TENSA_OK;
}

// One name above such lines as 1,5.
static bool is_column_of_decimals(const sample *taken) {
  const record *first_wide = &taken->records[first_full(taken)];
  return taken->delimiter == ',' && taken->width == 2 && taken->records[0].width == 1 &&
         first_wide->numbers == 2;
}

// Excel obeys a first line such as "sep=;", and other programs write one for it.
static char read_declared_delimiter(csv_cursor *cursor) {
  static const char prefix[] = "sep=";
  size_t length = strlen(prefix);
  if (strncmp(cursor->at, prefix, length) != 0 || strcspn(cursor->at, "\r\n") != length + 1)
    return 0;
  char delimiter = cursor->at[length];
  csv_skip_lines(cursor, 1);
  return delimiter;
}

tensa_status csv_find_layout(const csv_options *options, csv_cursor *cursor) {
  csv_skip_lines(cursor, options->header - 1);
  char declared = read_declared_delimiter(cursor);
  char delimiter = (char)(options->delimiter ? options->delimiter : declared);
  sample taken;
  if (delimiter)
    take_sample(*cursor, delimiter, &taken);
  else
    TENSA_TRY(choose_delimiter(cursor, &taken));
  int header = 0;
  if (taken.count > 0 && options->header == 0) {
    if (!delimiter && is_column_of_decimals(&taken)) take_sample(*cursor, 0, &taken);
    if (taken.count > 0) TENSA_TRY(find_header(cursor, &taken, &header));
  }
  cursor->delimiter = taken.delimiter;
  // With no record in the sample, the first is broken or there is none. Reading it says which.
  const record *first = &taken.records[header];
  if (!first->start || (taken.count == 0 && taken.misfits == 0))
    return TENSA_FAIL(TENSA_FILE_ERROR,
                      options->header > 1 ? "it ends before its header" : "it is empty");
  cursor->at = first->start;
  cursor->skips_spaces = taken.count == 0 || first->is_spaced || taken.delimiter == ' ';
  return TENSA_OK;
}
