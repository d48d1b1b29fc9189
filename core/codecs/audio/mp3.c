// MP3 through libmpg123, which is also libsndfile's decoder. Reached through libsndfile it prints
// to stderr, and stops at a guessed length when the file states none.
#include <mpg123.h>

#include "codecs/audio/codec.h"

enum {
  BLOCK_SIZE = 1 << 14,
  LATEST_FIRST_FRAME = 1 << 16, // in data that has no signature
  FRAMES_BEFORE_SEEK = 32,      // a frame borrows up to 511 bytes from earlier ones
};

typedef struct {
  mpg123_handle *decoder;
  media_file *file;
  bool is_headless;
  int64_t claimed;      // samples; stays 0 unless a Xing or Info header counts the frames
  int64_t end;          // of the latest frame, or 0 at the start and after a seek
  int64_t framed, gaps; // bytes in frames, and between them
} mp3_reader;

static tensa_status check_call(mpg123_handle *decoder, int result) {
  if (result == MPG123_OK) return TENSA_OK;
  if (result == MPG123_OUT_OF_MEM || mpg123_errcode(decoder) == MPG123_OUT_OF_MEM)
    return OUT_OF_MEMORY();
  return BAD_FILE("cannot decode the MP3: %s", mpg123_strerror(decoder));
}

static tensa_status start(mpg123_handle *decoder) {
  long flags = MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT | MPG123_SKIP_ID3V2;
  TENSA_TRY(check_call(decoder, mpg123_param(decoder, MPG123_FLAGS, flags, 0)));
  TENSA_TRY(check_call(decoder, mpg123_param(decoder, MPG123_RESYNC_LIMIT, -1, 0)));
  TENSA_TRY(check_call(decoder, mpg123_param(decoder, MPG123_PREFRAMES, FRAMES_BEFORE_SEEK, 0)));
  return check_call(decoder, mpg123_open_feed(decoder));
}

static tensa_status find_frame(mp3_reader *reader, bool *is_found) {
  mpg123_handle *decoder = reader->decoder;
  int result;
  *is_found = false;
  while ((result = mpg123_framebyframe_next(decoder)) == MPG123_NEED_MORE) {
    if (reader->is_headless && reader->framed == 0 && reader->file->position > LATEST_FIRST_FRAME)
      return TENSA_OK;
    uint8_t block[BLOCK_SIZE];
    int64_t size = media_read(reader->file, block, BLOCK_SIZE);
    if (size == 0) return TENSA_OK;
    TENSA_TRY(check_call(decoder, mpg123_feed(decoder, block, (size_t)size)));
  }
  *is_found = true;
  return result == MPG123_NEW_FORMAT ? TENSA_OK : check_call(decoder, result);
}

static tensa_status measure_frame(mp3_reader *reader) {
  struct mpg123_frameinfo frame;
  TENSA_TRY(check_call(reader->decoder, mpg123_info(reader->decoder, &frame)));
  int64_t at = mpg123_framepos(reader->decoder);
  if (reader->framed == 0) reader->claimed = mpg123_length(reader->decoder);
  if (reader->end > 0) reader->gaps += at - reader->end;
  reader->end = at + frame.framesize;
  reader->framed += frame.framesize;
  return TENSA_OK;
}

// The decoder goes on to pass over the frames before the first wanted one without decoding them.
static tensa_status seek_to_start(mp3_reader *reader, audio_track *out) {
  off_t offset = 0;
  out->position = mpg123_feedseek(reader->decoder, out->first, SEEK_SET, &offset);
  if (out->position < 0) return check_call(reader->decoder, MPG123_ERR);
  reader->file->position = offset;
  reader->end = 0;
  return TENSA_OK;
}

static tensa_status append_frame(mp3_reader *reader, audio_track *out) {
  mpg123_handle *decoder = reader->decoder;
  long rate = 0;
  int channels = 0, encoding = 0;
  TENSA_TRY(check_call(decoder, mpg123_getformat(decoder, &rate, &channels, &encoding)));
  TENSA_TRY(set_track_format(out, rate, channels));
  if (out->position == 0 && out->first > rate) return seek_to_start(reader, out);
  unsigned char *samples = NULL;
  size_t size = 0;
  TENSA_TRY(check_call(decoder, mpg123_framebyframe_decode(decoder, NULL, &samples, &size)));
  int64_t count = (int64_t)(size / sizeof(float)) / channels;
  return append_frames(out, (const float *)samples, count, channels);
}

// Bytes between frames may be filler or a tag, and a wrong count may be an editor's or a cut at the
// end. Together they mean that frames were destroyed.
static tensa_status read_frames(mp3_reader *reader, audio_track *out) {
  for (bool is_found; !is_track_full(out);) {
    TENSA_TRY(find_frame(reader, &is_found));
    if (!is_found) break;
    TENSA_TRY(measure_frame(reader));
    TENSA_TRY(append_frame(reader, out));
  }
  bool is_damaged = reader->gaps > 0 && !is_track_full(out) && out->position < reader->claimed;
  return is_damaged ? report_missing_frames(out, reader->claimed, "MP3") : TENSA_OK;
}

static tensa_status read_mp3(mp3_reader *reader, audio_track *out) {
  reader->decoder = mpg123_new(NULL, NULL);
  if (!reader->decoder) return OUT_OF_MEMORY();
  tensa_status status = start(reader->decoder);
  if (status == TENSA_OK) status = read_frames(reader, out);
  mpg123_delete(reader->decoder);
  return status;
}

tensa_status decode_mp3(media_file *file, audio_track *out) {
  return read_mp3(&(mp3_reader){.file = file}, out);
}

// Any data has a few stretches that look like frames, but only an MP3 is mostly made of them.
tensa_status decode_headless_mp3(media_file *file, audio_track *out) {
  enum { LEAST_BYTES = 1 << 10 };
  mp3_reader reader = {.file = file, .is_headless = true};
  tensa_status status = read_mp3(&reader, out);
  bool is_mp3 = reader.framed >= LEAST_BYTES && reader.gaps < reader.framed / 8 &&
                (is_track_full(out) || out->first > 0 || reader.framed > file->position / 2);
  if (is_mp3 || status == TENSA_NO_MEMORY) return status;
  return BAD_FILE("expected audio, found data of an unknown format");
}
