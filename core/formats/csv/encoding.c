// A file's bytes as UTF-8.
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <string.h>

#include "formats/csv/records.h"
#include "io/printable.h"
#include "io/utf8.h"

enum { MOST_GROWTH = 3 }; // the euro sign is one byte in Windows-1252, and three in UTF-8

static tensa_status make_room(int64_t length, tensa_tensor *out) {
  return tensa_empty(&(tensa_shape){1, {length + 1}}, TENSA_UINT8, tensa_cpu(), out);
}

static tensa_status convert(const char *encoding, tensa_tensor *room, size_t *length) {
  TENSA_SCOPED tensa_tensor converted = {0};
  size_t capacity = *length * MOST_GROWTH, unused = capacity;
  TENSA_TRY(make_room((int64_t)capacity, &converted));
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1)
    return errno == EINVAL
               ? TENSA_REJECT("unknown encoding \"%s\"", printable_string(encoding).text)
               : TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
  char *from = tensa_host_data(room), *start = tensa_host_data(&converted), *to = start;
  // The second call gives up a last letter that was waiting for an accent.
  bool is_whole = iconv(converter, &from, length, &to, &unused) != (size_t)-1 &&
                  iconv(converter, NULL, NULL, &to, &unused) != (size_t)-1;
  iconv_close(converter);
  *to = '\0';
  if (!is_whole)
    return TENSA_FAIL(TENSA_FILE_ERROR, "line %" PRId64 " is not valid %s", csv_line_at(start, to),
                      printable_string(encoding).text);
  *length = capacity - unused;
  tensa_share(&converted, room);
  return TENSA_OK;
}

static tensa_status check_text(const char *text, size_t length) {
  if (strlen(text) < length)
    return TENSA_FAIL(TENSA_FILE_ERROR,
                      "line %" PRId64 " has a zero byte: the file is not text, or needs an "
                      "encoding such as \"UTF-16LE\"",
                      csv_line_at(text, text + strlen(text)));
  uint32_t code = 0;
  for (size_t at = 0, count = 0; at < length; at += count) {
    count = utf8_decode(text + at, length - at, &code);
    if (count == 0)
      return TENSA_FAIL(TENSA_FILE_ERROR,
                        "line %" PRId64 " is not UTF-8: pass the file's encoding, such as "
                        "\"windows-1252\" for Excel in western Europe and the Americas",
                        csv_line_at(text, text + at));
  }
  return TENSA_OK;
}

static bool starts_with(const char *text, const char *mark) {
  return strncmp(text, mark, strlen(mark)) == 0;
}

tensa_status csv_read_text(byte_source *source, const char *encoding, tensa_tensor *room,
                           char **text) {
  static const char utf8_mark[] = "\xef\xbb\xbf";
  size_t length = (size_t)source_remaining(source);
  TENSA_TRY(make_room((int64_t)length, room));
  *text = tensa_host_data(room);
  TENSA_TRY(source_read(source, *text, (int64_t)length, "the text"));
  (*text)[length] = '\0';
  if (!encoding && (starts_with(*text, "\xff\xfe") || starts_with(*text, "\xfe\xff")))
    encoding = "UTF-16";
  if (encoding && !starts_with(*text, utf8_mark)) TENSA_TRY(convert(encoding, room, &length));
  *text = tensa_host_data(room);
  TENSA_TRY(check_text(*text, length));
  if (starts_with(*text, utf8_mark)) *text += strlen(utf8_mark);
  return TENSA_OK;
}
