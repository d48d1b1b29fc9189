// MP3 through libmpg123, which is also libsndfile's decoder. Reached through libsndfile it prints
// to stderr, and stops at a guessed length when the file states none.
#include <mpg123.h>

#include "codecs/audio/codec.h"
#include "io/signatures.h"

static tensa_status check_call(mpg123_handle *decoder, int result) {
  if (result == MPG123_OK) return TENSA_OK;
  if (result == MPG123_OUT_OF_MEM || mpg123_errcode(decoder) == MPG123_OUT_OF_MEM)
    return OUT_OF_MEMORY();
  return BAD_FILE("cannot decode the MP3: %s", mpg123_strerror(decoder));
}

static tensa_status start(mpg123_handle *decoder, byte_span file) {
  long flags = MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT | MPG123_SKIP_ID3V2;
  TENSA_TRY(check_call(decoder, mpg123_param(decoder, MPG123_FLAGS, flags, 0)));
  TENSA_TRY(check_call(decoder, mpg123_param(decoder, MPG123_RESYNC_LIMIT, -1, 0)));
  TENSA_TRY(check_call(decoder, mpg123_open_feed(decoder)));
  return check_call(decoder, mpg123_feed(decoder, file.data, file.size));
}

static tensa_status append_frame(mpg123_handle *decoder, mono_track *out) {
  long rate = 0;
  int channels = 0, encoding = 0;
  TENSA_TRY(check_call(decoder, mpg123_getformat(decoder, &rate, &channels, &encoding)));
  if (out->count > 0 && rate != out->rate) return BAD_FILE("the MP3 changes its sample rate");
  out->rate = rate;
  unsigned char *samples = NULL;
  size_t size = 0;
  TENSA_TRY(check_call(decoder, mpg123_framebyframe_decode(decoder, NULL, &samples, &size)));
  int64_t count = (int64_t)(size / sizeof(float)) / channels;
  return append_frames(out, (const float *)samples, count, channels);
}

// Files that were joined end to end have tags between their frames.
static bool starts_with_tag(byte_span bytes) {
  return HAS_AT(bytes, 0, "TAG") || HAS_AT(bytes, 0, "ID3") || HAS_AT(bytes, 0, "APETAGEX");
}

static tensa_status read_frames(mpg123_handle *decoder, byte_span file, mono_track *out) {
  size_t end = 0;      // of the latest frame
  int64_t claimed = 0; // stays 0 unless a Xing or Info header counts the frames
  for (int result; (result = mpg123_framebyframe_next(decoder)) != MPG123_NEED_MORE;) {
    if (result != MPG123_NEW_FORMAT) TENSA_TRY(check_call(decoder, result));
    size_t at = (size_t)mpg123_framepos(decoder);
    if (end == 0) claimed = mpg123_length(decoder);
    if (end > 0 && at != end && !starts_with_tag(bytes_after(file, end)))
      return BAD_FILE("the MP3 is corrupt at byte %zu", end);
    struct mpg123_frameinfo frame;
    TENSA_TRY(check_call(decoder, mpg123_info(decoder, &frame)));
    end = at + (size_t)frame.framesize;
    TENSA_TRY(append_frame(decoder, out));
  }
  TENSA_TRY(check_complete(out, claimed, "MP3"));
  if (starts_with_mpeg_frame(bytes_after(file, end)))
    return BAD_FILE("the MP3 is truncated: it ends inside a frame");
  return TENSA_OK;
}

tensa_status decode_mp3(byte_span file, mono_track *out) {
  mpg123_handle *decoder = mpg123_new(NULL, NULL);
  if (!decoder) return OUT_OF_MEMORY();
  tensa_status status = start(decoder, file);
  if (status == TENSA_OK) status = read_frames(decoder, file, out);
  mpg123_delete(decoder);
  return status;
}
