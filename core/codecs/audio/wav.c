// libsndfile loses samples of a WAV or a CAF whose length is wrong, or was never filled in. So the
// size of the data chunk is settled here first.
#include "codecs/audio/codec.h"

enum { RIFF_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, MP3_ENCODING = 0x55 };

typedef struct {
  bool big_endian;
  uint64_t encoding;
  int64_t data_at;
  int64_t size_at, size_width; // of the field that holds the size of the data
} wav_layout;

static uint64_t number_at(media_file *file, int64_t at, int64_t width, bool big_endian) {
  uint8_t buffer[8];
  return unsigned_at(media_peek(file, at, buffer, width), 0, (size_t)width, big_endian);
}

static bool has_name_at(media_file *file, int64_t at, const char *name) {
  uint8_t buffer[4];
  return has_bytes_at(media_peek(file, at, buffer, 4), 0, name, 4);
}

static bool find_layout(media_file *file, wav_layout *out) {
  *out = (wav_layout){.big_endian = has_name_at(file, 0, "RIFX"), .size_width = 4};
  for (int64_t at = RIFF_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= file->size;) {
    uint8_t buffer[CHUNK_HEADER_SIZE];
    byte_span header = media_peek(file, at, buffer, sizeof buffer);
    int64_t content = at + CHUNK_HEADER_SIZE;
    int64_t size = (int64_t)unsigned_at(header, 4, 4, out->big_endian);
    if (HAS_AT(header, 0, "fmt ")) out->encoding = number_at(file, content, 2, out->big_endian);
    if (HAS_AT(header, 0, "ds64") && size >= 16) { // RF64 keeps its sizes here
      out->size_at = content + 8;
      out->size_width = 8;
    }
    if (HAS_AT(header, 0, "data")) {
      if (!out->size_at) out->size_at = at + 4;
      out->data_at = content;
      return true;
    }
    at = content + size;
    // A zero should follow a chunk of odd size, but some writers leave it out.
    if (size % 2 == 1 && number_at(file, at, 1, false) < ' ') at++;
  }
  return false;
}

// A chunk starts with four characters and a size that fits the file.
static bool starts_chunk(media_file *file, int64_t at, bool big_endian) {
  for (int i = 0; i < 4; i++) {
    uint64_t character = number_at(file, at + i, 1, false);
    if (character < ' ' || character > '~') return false;
  }
  return at + CHUNK_HEADER_SIZE + (int64_t)number_at(file, at + 4, 4, big_endian) <= file->size;
}

// A program that writes to a pipe, or that crashed, leaves zero or a huge number in the header.
static uint64_t size_of_data(media_file *file, const wav_layout *layout) {
  uint64_t present = (uint64_t)(file->size - layout->data_at);
  uint64_t claimed = number_at(file, layout->size_at, layout->size_width, layout->big_endian);
  if (claimed == 0) return starts_chunk(file, layout->data_at, layout->big_endian) ? 0 : present;
  return claimed > present || (claimed == UINT32_MAX && layout->size_width == 4) ? present
                                                                                 : claimed;
}

static correction corrected_size(const wav_layout *layout, uint64_t size) {
  correction corrected = {layout->size_at, layout->size_width, {0}};
  for (int64_t i = 0; i < corrected.size; i++, size >>= 8)
    corrected.bytes[layout->big_endian ? corrected.size - 1 - i : i] = (uint8_t)size;
  return corrected;
}

tensa_status decode_wav(media_file *file, audio_track *out) {
  wav_layout layout;
  if (!find_layout(file, &layout))
    return BAD_FILE("the WAV is truncated or corrupt: it has no data chunk");
  uint64_t size = size_of_data(file, &layout);
  if (layout.encoding == MP3_ENCODING) {
    media_narrow(file, layout.data_at, (int64_t)size);
    return decode_mp3(file, out);
  }
  if (layout.size_width == 4 && size > UINT32_MAX) {
    out->needs_ffmpeg = true;
    return BAD_FILE("the WAV holds more than 4 GB, which needs the RF64 format");
  }
  return decode_with_sndfile(file, corrected_size(&layout, size), "WAV", out);
}

tensa_status decode_caf(media_file *file, audio_track *out) {
  enum { FILE_HEADER_SIZE = 8, HEADER_SIZE = 12 };
  for (int64_t at = FILE_HEADER_SIZE; at + HEADER_SIZE <= file->size;) {
    wav_layout layout = {.big_endian = true, .size_at = at + 4, .size_width = 8};
    uint64_t present = (uint64_t)(file->size - at - HEADER_SIZE);
    uint64_t size = number_at(file, layout.size_at, layout.size_width, true);
    if (size > present) size = present;
    if (has_name_at(file, at, "data"))
      return decode_with_sndfile(file, corrected_size(&layout, size), "CAF", out);
    at += HEADER_SIZE + (int64_t)size;
  }
  return BAD_FILE("the CAF is truncated or corrupt: it has no data chunk");
}
