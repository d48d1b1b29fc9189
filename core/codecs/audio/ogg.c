// libsndfile passes quietly over a broken Ogg page, and stops at a second stream. So the pages and
// their checksums are checked here first.
#include <inttypes.h>
#include <ogg/ogg.h>

#include "codecs/audio/codec.h"

enum { BLOCK_SIZE = 1 << 16 };

typedef struct {
  int64_t end; // of the latest page; a tag or part of a page may follow the last
  long number;
  int stream;
  bool is_finished, is_one_stream, has_samples;
} page_list;

static tensa_status corrupt_after(const page_list *pages) {
  return BAD_FILE("the Ogg file is corrupt in the page at byte %" PRId64, pages->end);
}

static tensa_status add_page(page_list *pages, const ogg_page *page, int64_t end) {
  bool continues = pages->end > 0 && ogg_page_serialno(page) == pages->stream;
  if (continues && ogg_page_pageno(page) > pages->number + 1) return corrupt_after(pages);
  if (pages->end > 0 && (!continues || pages->is_finished || ogg_page_bos(page)))
    pages->is_one_stream = false;
  pages->has_samples |= ogg_page_granulepos(page) != 0; // which only headers have
  pages->end = end;
  pages->number = ogg_page_pageno(page);
  pages->stream = ogg_page_serialno(page);
  pages->is_finished = ogg_page_eos(page);
  return TENSA_OK;
}

// What lies between two pages is filler if their numbers are consecutive.
static tensa_status check_pages(ogg_sync_state *reader, media_file *file, page_list *out) {
  int64_t position = 0;
  for (;;) {
    ogg_page page;
    long size = ogg_sync_pageseek(reader, &page); // 0 asks for more; below 0, bytes were skipped
    position += size < 0 ? -size : size;
    if (size > 0) TENSA_TRY(add_page(out, &page, position));
    if (size != 0) continue;
    char *buffer = ogg_sync_buffer(reader, BLOCK_SIZE);
    if (!buffer) return OUT_OF_MEMORY();
    int64_t more = media_read(file, buffer, BLOCK_SIZE);
    if (more == 0) break;
    ogg_sync_wrote(reader, more);
  }
  // A cut page waits for more, but a damaged one is skipped.
  uint8_t buffer[4];
  byte_span next = media_peek(file, out->end, buffer, sizeof buffer);
  if (position > out->end && HAS_AT(next, 0, "OggS")) return corrupt_after(out);
  return out->has_samples ? TENSA_OK : BAD_FILE("the Ogg file is empty or truncated");
}

tensa_status decode_ogg(media_file *file, audio_track *out) {
  ogg_sync_state reader;
  page_list pages = {.is_one_stream = true};
  ogg_sync_init(&reader);
  tensa_status status = check_pages(&reader, file, &pages);
  ogg_sync_clear(&reader);
  TENSA_TRY(status);
  media_narrow(file, 0, pages.end);
  if (pages.is_one_stream) return decode_with_sndfile(file, (correction){0}, "Ogg file", out);
  out->needs_ffmpeg = true;
  return BAD_FILE("the Ogg file holds several streams");
}
