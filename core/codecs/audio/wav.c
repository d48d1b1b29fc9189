// libsndfile reads a truncated WAV as a shorter one, and a streamed one sometimes as empty. So the
// size of the data chunk is settled here first.
#include <inttypes.h>

#include "codecs/audio/codec.h"

enum { RIFF_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, MP3_ENCODING = 0x55 };

typedef struct {
  bool big_endian;
  uint64_t encoding;
  size_t data_at;
  size_t size_at, size_width; // of the field that holds the size of the data
} wav_layout;

static tensa_status find_layout(byte_span file, wav_layout *out) {
  *out = (wav_layout){.big_endian = HAS_AT(file, 0, "RIFX"), .size_width = 4};
  for (size_t at = RIFF_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= file.size;) {
    size_t content = at + CHUNK_HEADER_SIZE, size = unsigned_at(file, at + 4, 4, out->big_endian);
    if (HAS_AT(file, at, "fmt ")) out->encoding = unsigned_at(file, content, 2, out->big_endian);
    if (HAS_AT(file, at, "ds64") && size >= 16) { // RF64 keeps its sizes here
      out->size_at = content + 8;
      out->size_width = 8;
    }
    if (HAS_AT(file, at, "data")) {
      if (!out->size_at) out->size_at = at + 4;
      out->data_at = content;
      return TENSA_OK;
    }
    at = content + size;
    // A zero should follow a chunk of odd size, but some writers leave it out.
    if (size % 2 == 1 && unsigned_at(file, at, 1, false) < ' ') at++;
  }
  return BAD_FILE("the WAV is truncated or corrupt: it has no data chunk");
}

// A program that writes to a pipe cannot go back to the header, and leaves a placeholder there:
// zero, or about the largest signed or unsigned 32-bit number.
static bool is_placeholder(uint64_t size, byte_span file, const wav_layout *layout) {
  if (size == 0) {
    bool is_finished = CHUNK_HEADER_SIZE + unsigned_at(file, 4, 4, layout->big_endian) == file.size;
    return !is_finished;
  }
  return size > file.size - layout->data_at && layout->size_width == 4 &&
         (size >= 0xffff0000 || (size >= 0x7fff0000 && size <= 0x80000000));
}

static tensa_status store_size(uint8_t *file, const wav_layout *layout, uint64_t size) {
  if (layout->size_width == 4 && size > UINT32_MAX)
    return BAD_FILE("the WAV holds more than 4 GB, which needs the RF64 format");
  for (size_t i = 0; i < layout->size_width; i++, size >>= 8)
    file[layout->size_at + (layout->big_endian ? layout->size_width - 1 - i : i)] = (uint8_t)size;
  return TENSA_OK;
}

tensa_status decode_wav(uint8_t *file, size_t size, mono_track *out) {
  byte_span whole = {file, size};
  wav_layout layout;
  TENSA_TRY(find_layout(whole, &layout));
  uint64_t present = size - layout.data_at;
  uint64_t claimed = unsigned_at(whole, layout.size_at, layout.size_width, layout.big_endian);
  if (is_placeholder(claimed, whole, &layout)) {
    claimed = present;
    TENSA_TRY(store_size(file, &layout, present));
  }
  if (claimed > present)
    return BAD_FILE("the WAV is truncated: it has %" PRIu64 " of %" PRIu64 " bytes of samples",
                    present, claimed);
  if (layout.encoding == MP3_ENCODING)
    return decode_mp3((byte_span){file + layout.data_at, claimed}, out);
  return decode_with_sndfile(whole, "WAV", out);
}
