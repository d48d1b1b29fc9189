#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "formats/csv/cells.h"
#include "io/printable.h"
#include "io/utf8.h"
#include "tensa/numerals.h"

enum { BUFFER_BYTES = 32 << 10 };

// Remembers its first failure.
typedef struct {
  atomic_file *file;
  bool guards;
  tensa_status status;
  size_t used;
  char buffer[BUFFER_BYTES];
} csv_writer;

static void flush(csv_writer *writer) {
  if (writer->status == TENSA_OK)
    writer->status = atomic_file_write(writer->file, writer->buffer, writer->used);
  writer->used = 0;
}

static void put(csv_writer *writer, char byte) {
  if (writer->used == BUFFER_BYTES) flush(writer);
  writer->buffer[writer->used++] = byte;
}

static void put_plain(csv_writer *writer, const char *text) {
  for (; *text; text++) put(writer, *text);
}

// Quoting every possible delimiter leaves a reader no doubt about the real one.
static bool needs_quotes(const char *text, size_t length) {
  return strpbrk(text, ",;|\t\"\r\n") || (length > 0 && (*text == ' ' || text[length - 1] == ' '));
}

// Returns false if the string is not text.
static bool put_text(csv_writer *writer, const tensa_string *string, bool must_quote) {
  const char *text = tensa_string_bytes(string);
  size_t length = tensa_string_length(string);
  if (strlen(text) < length || utf8_length(text, length) < 0) return false;
  bool is_guarded = (writer->guards || *text == '\'') && needs_guard(text, length);
  bool is_quoted = must_quote || is_guarded || needs_quotes(text, length);
  if (is_quoted) put(writer, '"');
  if (is_guarded) put(writer, '\'');
  for (; *text; text++) {
    if (*text == '"') put(writer, '"');
    put(writer, *text);
  }
  if (is_quoted) put(writer, '"');
  return true;
}

// Some starts would pass for a signature, a byte order mark or "sep=". To Excel, "ID" means SYLK.
static bool may_start_file(const char *name) {
  bool is_letter = (*name | 0x20) >= 'a' && (*name | 0x20) <= 'z';
  return is_letter && strncmp(name, "ID", 2) != 0 && !strchr(name, '=');
}

static const void *element_at(const tensa_tensor *column, int64_t row) {
  return (const char *)tensa_host_data(column) + row * tensa_dtypes[column->dtype].size;
}

static bool is_nan(const tensa_tensor *column, int64_t row) {
  return tensa_dtypes[column->dtype].kind == TENSA_KIND_FLOAT &&
         isnan(tensa_scalar_load(column->dtype, element_at(column, row)).real);
}

// NaN is an empty cell. A column of nothing else would load as strings, so its first is spelled.
static bool is_left_empty(const tensa_tensor *column, int64_t row) {
  if (column->dtype == TENSA_STRING) return tensa_string_length(element_at(column, row)) == 0;
  if (!is_nan(column, row)) return false;
  int64_t other = 0, rows = column->shape.size[0];
  while (row == 0 && other < rows && is_nan(column, other)) other++;
  return other < rows;
}

static tensa_status put_cell(csv_writer *writer, const csv_table *table, int64_t row, int64_t at) {
  const tensa_tensor *column = &table->columns[at];
  if (is_left_empty(column, row)) {
    if (at == 0) put_plain(writer, "\"\""); // so that no row is a blank line
  } else if (column->dtype != TENSA_STRING) {
    put_plain(writer, tensa_spell_number(column->dtype, element_at(column, row)).text);
  } else if (!put_text(writer, element_at(column, row), false)) {
    const char *name = tensa_string_bytes(element_at(&table->names, at));
    return TENSA_REJECT("row %" PRId64 " of column \"%s\" is not UTF-8, or has a zero byte",
                        row + 1, printable_string(name).text);
  }
  return TENSA_OK;
}

tensa_status csv_write(const csv_table *table, char delimiter, bool guards, atomic_file *file) {
  csv_writer writer = {.file = file, .guards = guards};
  const tensa_string *names = tensa_host_data(&table->names);
  for (int64_t at = 0; at < table->count; at++) {
    if (!put_text(&writer, &names[at], at == 0 && !may_start_file(tensa_string_bytes(names))))
      return TENSA_REJECT("a column's name is not UTF-8, or has a zero byte");
    put(&writer, (char)(at + 1 < table->count ? delimiter : '\n'));
  }
  int64_t rows = table->columns[0].shape.size[0];
  for (int64_t row = 0; row < rows && writer.status == TENSA_OK; row++) {
    for (int64_t at = 0; at < table->count; at++) {
      TENSA_TRY(put_cell(&writer, table, row, at));
      put(&writer, (char)(at + 1 < table->count ? delimiter : '\n'));
    }
  }
  flush(&writer);
  return writer.status;
}
