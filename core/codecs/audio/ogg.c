// libsndfile passes quietly over a broken Ogg page, and stops at a second stream. So the pages and
// their checksums are checked here first.
#include <ogg/ogg.h>

#include "codecs/audio/codec.h"

enum { BLOCK_SIZE = 1 << 16 };

static tensa_status feed_block(ogg_sync_state *reader, byte_span *rest) {
  size_t size = rest->size < BLOCK_SIZE ? rest->size : BLOCK_SIZE;
  char *buffer = ogg_sync_buffer(reader, (long)size);
  if (!buffer) return OUT_OF_MEMORY();
  memcpy(buffer, rest->data, size);
  ogg_sync_wrote(reader, (long)size);
  *rest = bytes_after(*rest, size);
  return TENSA_OK;
}

// Finds where the last page ends; a tag may follow it.
static tensa_status check_pages(ogg_sync_state *reader, byte_span file, size_t *end) {
  byte_span unread = file;
  bool is_finished = false;
  for (;;) {
    ogg_page page;
    long size = ogg_sync_pageseek(reader, &page); // 0 asks for more; below 0 is not a valid page
    if (size < 0 || (size == 0 && unread.size == 0)) break;
    if (size == 0) {
      TENSA_TRY(feed_block(reader, &unread));
      continue;
    }
    if (*end > 0 && ogg_page_bos(&page))
      return BAD_FILE("the Ogg file holds several streams (joined files, or video), not one");
    is_finished = ogg_page_eos(&page);
    *end += (size_t)size;
  }
  // Live recordings never mark their last page, but they do end with a whole one.
  if (is_finished || *end == file.size) return TENSA_OK;
  return BAD_FILE("the Ogg file is truncated or corrupt in the page at byte %zu", *end);
}

tensa_status decode_ogg(byte_span file, mono_track *out) {
  ogg_sync_state reader;
  size_t end = 0;
  ogg_sync_init(&reader);
  tensa_status status = check_pages(&reader, file, &end);
  ogg_sync_clear(&reader);
  TENSA_TRY(status);
  return decode_with_sndfile((byte_span){file.data, end}, "Ogg file", out);
}
