#include "codecs/image/orientation.h"

#include <libexif/exif-data.h>
#include <stdlib.h>

enum { UNSTATED = -1, EXIF_PREFIX_SIZE = sizeof EXIF_PREFIX - 1 };

// libexif leaves out a tag that it has no memory for, and its allocator takes no context.
static _Thread_local bool lacks_memory;

static void *noted(void *memory, ExifLong size) {
  if (!memory && size > 0) lacks_memory = true;
  return memory;
}

static void *allocate(ExifLong size) { return noted(calloc(size, 1), size); }
static void *reallocate(void *memory, ExifLong size) { return noted(realloc(memory, size), size); }

static int orientation_tag(ExifData *data) {
  const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (!entry || !entry->data) return UNSTATED;
  bool big_endian = exif_data_get_byte_order(data) == EXIF_BYTE_ORDER_MOTOROLA;
  size_t width = exif_format_get_size(entry->format); // some writers use a long for the short
  uint64_t value = unsigned_at((byte_span){entry->data, entry->size}, 0, width, big_endian);
  return value <= 8 ? (int)value : 0;
}

static tensa_status orientation_in_exif(byte_span exif, int *out) {
  while (HAS_AT(exif, 0, EXIF_PREFIX)) exif = bytes_after(exif, EXIF_PREFIX_SIZE);
  size_t size = exif.size < UINT16_MAX ? exif.size : UINT16_MAX; // libexif looks no further
  uint8_t *prefixed = malloc(EXIF_PREFIX_SIZE + size);
  lacks_memory = false;
  ExifMem *allocator = exif_mem_new(allocate, reallocate, free);
  ExifData *data = prefixed && allocator ? exif_data_new_mem(allocator) : NULL;
  if (data) {
    memcpy(prefixed, EXIF_PREFIX, EXIF_PREFIX_SIZE);
    memcpy(prefixed + EXIF_PREFIX_SIZE, exif.data, size);
    // Left on, this would make up the tags that the standard requires.
    exif_data_unset_option(data, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(data, prefixed, (unsigned)(EXIF_PREFIX_SIZE + size));
    *out = orientation_tag(data);
    exif_data_unref(data);
  }
  exif_mem_unref(allocator);
  free(prefixed);
  return data && !lacks_memory ? TENSA_OK : OUT_OF_MEMORY();
}

// XMP spells a property as an attribute or as an element.
static int orientation_in_xmp(byte_span xmp) {
  static const char *const openings[] = {"tiff:Orientation=\"", "tiff:Orientation>"};
  for (int at = 0; at < 2; at++) {
    size_t length = strlen(openings[at]);
    const uint8_t *found = memmem(xmp.data, xmp.size - 1, openings[at], length);
    if (found) return found[length] - '0';
  }
  return UNSTATED;
}

tensa_status read_orientation(byte_span exif, byte_span xmp, int *out) {
  *out = UNSTATED;
  if (exif.size > 0) TENSA_TRY(orientation_in_exif(exif, out));
  if (*out == UNSTATED && xmp.size > 0) *out = orientation_in_xmp(xmp);
  return TENSA_OK;
}
