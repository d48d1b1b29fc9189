// Takes the start of a media file, or EXIF or XMP data. This covers what tensa reads itself before
// a codec is called; the codecs are replaced by checks on what they are handed.
#include "codecs/audio/codec.h"
#include "codecs/image/jpeg_markers.h"
#include "codecs/image/orientation.h"
#include "fuzz.h"
#include "io/signatures.h"

static byte_span file;

static bool lies_within(byte_span part, byte_span whole) {
  return part.data >= whole.data && part.size <= whole.size &&
         (size_t)(part.data - whole.data) <= whole.size - part.size;
}

tensa_status decode_mp3(byte_span part, mono_track *out) {
  assert(lies_within(part, file));
  out->count++;
  return TENSA_OK;
}

tensa_status decode_with_sndfile(byte_span part, const char *format, mono_track *out) {
  assert(*format && part.data == file.data);
  return decode_mp3(part, out);
}

// Success means that a codec was called, once.
static void check_outcome(tensa_status status, const mono_track *track) {
  assert(track->count == (status == TENSA_OK));
  if (status != TENSA_OK) check_message();
}

static void check_containers(const uint8_t *data, size_t size) {
  uint8_t *copy = memcpy(malloc(size), data, size);
  file = (byte_span){copy, size};
  mono_track ogg = {0}, wav = {0};
  check_outcome(decode_ogg(file, &ogg), &ogg);
  check_outcome(decode_wav(copy, size, &wav), &wav);
  size_t changed = 0;
  for (size_t at = 0; at < size; at++) changed += copy[at] != data[at];
  assert(changed <= sizeof(uint64_t)); // at most the field with the data's size
  free(copy);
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
  check_containers(data, size);
  check_jpeg_markers(bytes);
  check_orientation(bytes);
  return 0;
}
