// Decoding with libsndfile.
#include <errno.h>
#include <pthread.h>

#include "base/integers.h"
#include "codecs/audio/codec.h"
#include "codecs/audio/sndfile_open.h"
#include "io/printable.h"

enum { BLOCK_SAMPLES = 8192 }; // libsndfile allows 1024 channels, so a block holds several frames

typedef struct {
  media_file *file;
  correction corrected;
  const char *format;
  SF_INFO info;
  SNDFILE *decoder;
} sndfile_reader;

static sf_count_t file_length(void *reader) { return ((sndfile_reader *)reader)->file->size; }

static sf_count_t file_tell(void *reader) { return ((sndfile_reader *)reader)->file->position; }

static sf_count_t file_seek(sf_count_t offset, int whence, void *reader) {
  return media_seek(((sndfile_reader *)reader)->file, offset, whence);
}

static sf_count_t file_read(void *to, sf_count_t count, void *context) {
  sndfile_reader *reader = context;
  int64_t first = reader->corrected.at - reader->file->position; // in what is read
  count = media_read(reader->file, to, count);
  for (int64_t i = 0; i < reader->corrected.size; i++)
    if (first + i >= 0 && first + i < count)
      ((uint8_t *)to)[first + i] = reader->corrected.bytes[i];
  return count;
}

// libsndfile keeps the reason why opening failed in a global.
SNDFILE *open_with_sndfile(SF_VIRTUAL_IO access, int mode, SF_INFO *info, void *file) {
  static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&opening);
  SNDFILE *opened = sf_open_virtual(&access, mode, info, file);
  if (!opened) tensa_set_error("%s", printable_string(sf_strerror(NULL)).text);
  pthread_mutex_unlock(&opening);
  return opened;
}

static tensa_status undecodable(const sndfile_reader *reader) {
  return BAD_FILE("the %s is truncated, corrupt or of an unsupported kind: %s", reader->format,
                  reader->decoder ? sf_strerror(reader->decoder) : tensa_last_error());
}

static bool is_flac(const sndfile_reader *reader) {
  return (reader->info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC;
}

// Whether an error at `position`, in a read that gave `got` frames, is a FLAC's last block being
// cut.
static bool is_cut_in_last_block(const sndfile_reader *reader, int64_t position, int64_t got) {
  enum { LARGEST_BLOCK_AT = 10 };
  if (!is_flac(reader) || reader->file->position < reader->file->size) return false;
  if (reader->info.frames == SF_COUNT_MAX) return got == 0;
  uint8_t buffer[2];
  uint64_t block = unsigned_at(media_peek(reader->file, LARGEST_BLOCK_AT, buffer, 2), 0, 2, true);
  return position < reader->info.frames && reader->info.frames - position <= (int64_t)block;
}

static int64_t frames_to_ask_for(const sndfile_reader *reader, const audio_track *track) {
  const SF_INFO *info = &reader->info;
  // One at a time near an unknown end, so that no frame that follows an error is taken as good.
  if (info->frames == SF_COUNT_MAX && reader->file->position >= reader->file->size) return 1;
  // Asking for more than is left would take a tag at the end for a damaged block.
  return smaller(BLOCK_SAMPLES / info->channels,
                 smaller(info->frames, track->end) - track->position);
}

// An encoding that cannot seek is decoded from its beginning.
static tensa_status seek_to_start(const sndfile_reader *reader, audio_track *out) {
  if (out->first >= reader->info.frames) {
    out->position = reader->info.frames;
  } else if (out->first > 0 && reader->info.seekable) {
    out->position = sf_seek(reader->decoder, out->first, SEEK_SET);
    if (out->position != out->first) out->position = sf_seek(reader->decoder, 0, SEEK_SET);
    if (out->position < 0) return undecodable(reader);
  }
  return TENSA_OK;
}

// A file that simply ends before its stated length is taken to have a wrong length.
static tensa_status read_samples(const sndfile_reader *reader, audio_track *out) {
  float block[BLOCK_SAMPLES];
  TENSA_TRY(set_track_format(out, reader->info.samplerate, reader->info.channels));
  TENSA_TRY(seek_to_start(reader, out));
  while (out->position < reader->info.frames && !is_track_full(out)) {
    sf_count_t got = sf_readf_float(reader->decoder, block, frames_to_ask_for(reader, out));
    bool has_failed = sf_error(reader->decoder) != SF_ERR_NO_ERROR;
    if (has_failed && !is_cut_in_last_block(reader, out->position + got, got)) {
      out->needs_ffmpeg = is_flac(reader); // it can tell filler between blocks from damage
      return undecodable(reader);
    }
    TENSA_TRY(append_frames(out, block, got, reader->info.channels));
    if (has_failed || got <= 0) break;
  }
  return TENSA_OK;
}

tensa_status decode_with_sndfile(media_file *file, correction corrected, const char *format,
                                 audio_track *out) {
  sndfile_reader reader = {file, corrected, .format = format};
  SF_VIRTUAL_IO access = {file_length, file_seek, file_read, NULL, file_tell};
  errno = 0;
  reader.decoder = open_with_sndfile(access, SFM_READ, &reader.info, &reader);
  out->needs_ffmpeg = !reader.decoder || reader.info.frames <= 0;
  tensa_status status = TENSA_OK;
  if (!reader.decoder)
    status = undecodable(&reader);
  else if (reader.info.frames <= 0)
    status = BAD_FILE("the %s is empty or truncated: it has no samples", format);
  else
    status = read_samples(&reader, out);
  // A codec that lacks memory may just stop, and errno is the only sign of why.
  bool is_whole = status == TENSA_OK && (is_track_full(out) || out->position == reader.info.frames);
  if (!is_whole && errno == ENOMEM) status = OUT_OF_MEMORY();
  if (reader.decoder) sf_close(reader.decoder);
  return status;
}
