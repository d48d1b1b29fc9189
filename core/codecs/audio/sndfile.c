// Decoding from memory with libsndfile.
#include <pthread.h>
#include <sndfile.h>

#include "codecs/audio/codec.h"

enum { BLOCK_SAMPLES = 8192 }; // libsndfile allows 1024 channels, so a block holds several frames

typedef struct {
  byte_span file;
  sf_count_t position;
} cursor;

static sf_count_t cursor_length(void *self) { return (sf_count_t)((cursor *)self)->file.size; }

static sf_count_t cursor_tell(void *self) { return ((cursor *)self)->position; }

static sf_count_t cursor_seek(sf_count_t offset, int whence, void *self) {
  sf_count_t origin = whence == SEEK_END ? cursor_length(self) : 0, target;
  if (whence == SEEK_CUR) origin = cursor_tell(self);
  if (__builtin_add_overflow(origin, offset, &target) || target < 0) return -1;
  return ((cursor *)self)->position = target;
}

static sf_count_t cursor_read(void *to, sf_count_t count, void *self) {
  cursor *source = self;
  byte_span rest = bytes_after(source->file, (size_t)source->position);
  if (count < 0) return 0;
  if ((size_t)count > rest.size) count = (sf_count_t)rest.size;
  memcpy(to, rest.data, (size_t)count);
  source->position += count;
  return count;
}

static tensa_status undecodable(SNDFILE *decoder, const char *format) {
  return BAD_FILE("the %s is truncated, corrupt or of an unsupported kind: %s", format,
                  sf_strerror(decoder));
}

// libsndfile keeps the reason why opening failed in a global.
static tensa_status open_decoder(cursor *source, const char *format, SF_INFO *info, SNDFILE **out) {
  static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
  SF_VIRTUAL_IO access = {cursor_length, cursor_seek, cursor_read, NULL, cursor_tell};
  pthread_mutex_lock(&opening);
  *out = sf_open_virtual(&access, SFM_READ, info, source);
  tensa_status status = *out ? TENSA_OK : undecodable(NULL, format);
  pthread_mutex_unlock(&opening);
  return status;
}

static tensa_status read_samples(SNDFILE *decoder, const SF_INFO *info, const char *format,
                                 mono_track *out) {
  float block[BLOCK_SAMPLES];
  bool length_is_known = info->frames != SF_COUNT_MAX;
  if (length_is_known) TENSA_TRY(check_sample_limit(out, info->frames));
  out->rate = info->samplerate;
  while (out->count < info->frames) {
    // Asking for more than is left would take a tag at the end for a damaged frame.
    sf_count_t wanted = BLOCK_SAMPLES / info->channels, left = info->frames - out->count;
    sf_count_t got = sf_readf_float(decoder, block, wanted < left ? wanted : left);
    if (sf_error(decoder) != SF_ERR_NO_ERROR) return undecodable(decoder, format);
    if (got <= 0) break;
    TENSA_TRY(append_frames(out, block, got, info->channels));
  }
  return length_is_known ? check_complete(out, info->frames, format) : TENSA_OK;
}

tensa_status decode_with_sndfile(byte_span file, const char *format, mono_track *out) {
  cursor source = {file, 0};
  SF_INFO info = {0};
  SNDFILE *decoder = NULL;
  TENSA_TRY(open_decoder(&source, format, &info, &decoder));
  tensa_status status = read_samples(decoder, &info, format, out);
  sf_close(decoder);
  return status;
}
