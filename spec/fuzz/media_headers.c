// Takes the start of a media file, or EXIF or XMP data. This covers what tensa reads itself before
// a codec is called; the codecs are replaced by checks on what they are handed.
#include "codecs/audio/codec.h"
#include "codecs/image/jpeg_markers.h"
#include "codecs/image/orientation.h"
#include "fuzz.h"
#include "io/signatures.h"

static bool lies_within(byte_span part, byte_span whole) {
  return part.data >= whole.data && part.size <= whole.size &&
         (size_t)(part.data - whole.data) <= whole.size - part.size;
}

static int64_t file_size;

tensa_status decode_mp3(media_file *part, audio_track *out) {
  assert(part->start >= 0 && part->size >= 0 && part->start + part->size <= file_size);
  out->count++;
  return TENSA_OK;
}

tensa_status decode_with_sndfile(media_file *part, correction corrected, const char *format,
                                 audio_track *out) {
  assert(*format && part->start == 0 && corrected.size <= (int64_t)sizeof corrected.bytes);
  return decode_mp3(part, out);
}

// Success means that a codec was called, once.
static void check_container(audio_decoder *decode, byte_span bytes) {
  media_file file = media_in_memory(bytes.data, bytes.size);
  audio_track track = {0};
  file_size = file.size;
  tensa_status status = decode(&file, &track);
  assert(track.count == (status == TENSA_OK));
  if (status != TENSA_OK) check_message();
}

// The head of a file decides its format, and exactly one set of one format accepts it.
static void check_recognition(byte_span bytes) {
  media_format format, of_head;
  byte_span head = {bytes.data, bytes.size < FORMAT_HEAD_SIZE ? bytes.size : FORMAT_HEAD_SIZE};
  assert(expect_format(head, &(format_set){0, "nothing"}, &of_head) != TENSA_OK);
  check_message();
  tensa_status status = expect_format(bytes, &(format_set){of_head, "the same"}, &format);
  assert(format == of_head && __builtin_popcount(format) == (status == TENSA_OK));
}

// XMP counts only where EXIF states nothing, and only if it names the property.
static void check_orientation(byte_span bytes) {
  enum { UNSTATED = -1 };
  int of_exif = 0, of_xmp = 0, of_both = 0;
  assert(read_orientation(bytes, (byte_span){0}, &of_exif) == TENSA_OK);
  assert(read_orientation((byte_span){0}, bytes, &of_xmp) == TENSA_OK);
  assert(read_orientation(bytes, bytes, &of_both) == TENSA_OK);
  assert(of_exif >= UNSTATED && of_exif <= 8);
  assert(of_both == (of_exif == UNSTATED ? of_xmp : of_exif));
  assert(of_xmp == UNSTATED || memmem(bytes.data, bytes.size, "tiff:", strlen("tiff:")));
}

// Each scan has a marker of its own, and only what precedes the first one counts as metadata.
static void check_jpeg_markers(byte_span bytes) {
  jpeg_markers all = read_jpeg_markers(bytes, SIZE_MAX), first = read_jpeg_markers(bytes, 1);
  size_t candidates = 0;
  for (size_t at = 0; at < bytes.size; at++) candidates += HAS_AT(bytes, at, "\xff\xda");
  assert(all.scans <= candidates && first.scans == (all.scans > 0));
  assert(all.exif.data == first.exif.data && all.xmp.data == first.xmp.data);
  assert(!all.exif.data || lies_within(all.exif, bytes));
  assert(!all.xmp.data || lies_within(all.xmp, bytes));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  byte_span bytes = {data, size};
  check_recognition(bytes);
  check_container(decode_ogg, bytes);
  check_container(decode_wav, bytes);
  check_container(decode_caf, bytes);
  check_jpeg_markers(bytes);
  check_orientation(bytes);
  return 0;
}
