// From a path to mono samples at the rate that was asked for.
#include <stdlib.h>

#include "base/integers.h"
#include "codecs/audio/audio_file.h"
#include "codecs/audio/codec.h"
#include "io/media_file.h"

// Digital silence, the best case for any encoder, gives under 400 samples for each byte.
enum { SAMPLES_PER_BYTE = 512, SAMPLES_OF_ANY_FILE = 1 << 26 };

static const format_set audio_formats = {
    FORMAT_WAV | FORMAT_FLAC | FORMAT_OGG | FORMAT_MP3 | FORMAT_ID3_TAGGED,
    "WAV, FLAC, Ogg or MP3 audio",
};

// Taggers put these before any format, and some pad them with zeros that they do not count.
static tensa_status skip_id3_tags(byte_span *file) {
  enum { FLAGS_AT = 5, SIZE_AT = 6, HEADER_SIZE = 10, HAS_FOOTER = 0x10 };
  while (HAS_AT(*file, 0, "ID3")) {
    size_t size = 0;
    for (size_t at = SIZE_AT; at < HEADER_SIZE; at++) // seven bits in each byte
      size = size << 7 | (unsigned_at(*file, at, 1, false) & 0x7f);
    if (unsigned_at(*file, FLAGS_AT, 1, false) & HAS_FOOTER) size += HEADER_SIZE;
    *file = bytes_after(*file, HEADER_SIZE + size);
    while (HAS_AT(*file, 0, "\0")) *file = bytes_after(*file, 1);
    if (file->size == 0) return BAD_FILE("the file is truncated: no audio follows its ID3 tag");
  }
  return TENSA_OK;
}

static tensa_status decode(const media_file *file, mono_track *out) {
  byte_span audio = {file->data, file->size};
  media_format format;
  TENSA_TRY(skip_id3_tags(&audio));
  // Stray bytes may lie between a tag and an MP3's first frame, which its decoder finds.
  format_set expected = audio_formats;
  if (audio.size < file->size) expected.members |= FORMAT_UNKNOWN;
  TENSA_TRY(expect_format(audio, &expected, &format));
  switch (format) {
    case FORMAT_WAV: return decode_wav(file->data + (file->size - audio.size), audio.size, out);
    case FORMAT_FLAC: return decode_with_sndfile(audio, "FLAC", out);
    case FORMAT_OGG: return decode_ogg(audio, out);
    default: return decode_mp3(audio, out);
  }
}

// Frees the file's bytes.
static tensa_status decode_at_rate(media_file *file, int64_t wanted_rate, int64_t max_samples,
                                   tensa_tensor *out, int64_t *rate) {
  mono_track track = {.max_samples = max_samples};
  if (max_samples == TENSA_LIMIT_BY_SIZE)
    track.max_samples = larger(SAMPLES_OF_ANY_FILE, SAMPLES_PER_BYTE * (int64_t)file->size);
  tensa_status status = decode(file, &track);
  free(file->data);
  if (status == TENSA_OK && track.count == 0)
    status = BAD_FILE("the audio is empty or truncated: it has no samples");
  *rate = wanted_rate == TENSA_RATE_OF_FILE ? track.rate : wanted_rate;
  if (status == TENSA_OK) status = resample(&track, *rate, out);
  free(track.samples);
  return status;
}

tensa_status tensa_audio_decode(const void *bytes, size_t size, int64_t wanted_rate,
                                int64_t max_samples, tensa_tensor *out, int64_t *rate) {
  media_file copy = {.data = malloc(size + 1), .size = size}; // a header may need correcting
  if (!copy.data) return OUT_OF_MEMORY();
  memcpy(copy.data, bytes, size);
  return decode_at_rate(&copy, wanted_rate, max_samples, out, rate);
}

tensa_status tensa_audio_load(const char *path, int64_t wanted_rate, int64_t max_samples,
                              tensa_tensor *out, int64_t *rate) {
  media_file file;
  tensa_status status = read_media_file(path, &audio_formats, &file);
  if (status == TENSA_OK)
    status = decode_at_rate(&file, wanted_rate, max_samples, out, rate);
  else
    free(file.data);
  return with_path(path, final_for_pipe(&file, status));
}
