// libjpeg can keep markers too, but before version 3.0.4 its time grows with their number squared.
#include "codecs/image/jpeg_markers.h"

#include "codecs/image/orientation.h"

#define XMP_PREFIX "http://ns.adobe.com/xap/1.0/\0"

enum {
  TEMPORARY = 0x01,
  FIRST_RESTART = 0xd0,
  START_OF_IMAGE = 0xd8,
  END_OF_IMAGE = 0xd9,
  START_OF_SCAN = 0xda,
  APPLICATION_1 = 0xe1,
  MARKER = 0xff,
  LENGTH_SIZE = 2,
};

// Moves past the code of the next marker that starts a segment. The end counts as END_OF_IMAGE.
static int next_segment(byte_span *rest) {
  for (const uint8_t *at; (at = memchr(rest->data, MARKER, rest->size));) {
    *rest = bytes_after(*rest, (size_t)(at + 1 - rest->data));
    int code = (int)unsigned_at(*rest, 0, 1, true);
    bool has_no_content = code >= FIRST_RESTART && code <= START_OF_IMAGE;
    if (code <= TEMPORARY || code == MARKER || has_no_content) continue;
    *rest = bytes_after(*rest, 1);
    return code;
  }
  return END_OF_IMAGE;
}

jpeg_markers read_jpeg_markers(byte_span file, size_t most_scans) {
  jpeg_markers found = {0};
  for (int code; found.scans < most_scans && (code = next_segment(&file)) != END_OF_IMAGE;) {
    size_t length = unsigned_at(file, 0, LENGTH_SIZE, true);
    if (length < LENGTH_SIZE) length = LENGTH_SIZE; // as libjpeg takes it
    if (length > file.size) break;
    byte_span content = {file.data + LENGTH_SIZE, length - LENGTH_SIZE};
    file = bytes_after(file, length);
    found.scans += code == START_OF_SCAN;
    if (code != APPLICATION_1 || found.scans > 0) continue;
    if (!found.exif.data && HAS_AT(content, 0, EXIF_PREFIX)) found.exif = content;
    if (HAS_AT(content, 0, XMP_PREFIX)) found.xmp = content;
  }
  return found;
}
