// From any view of samples to an audio file, through libsndfile.
#include <inttypes.h>
#include <math.h>
#include <strings.h>

#include "base/integers.h"
#include "codecs/audio/codec.h"
#include "codecs/audio/sndfile_open.h"
#include "io/atomic_file.h"

enum { BLOCK_SAMPLES = 8192 };

typedef struct {
  atomic_file file;
  int64_t size;
  tensa_status status; // of the first write that failed
} output;

static sf_count_t output_length(void *to) { return ((output *)to)->size; }

static sf_count_t output_tell(void *to) { return ((output *)to)->file.position; }

static sf_count_t output_seek(sf_count_t offset, int whence, void *to) {
  int64_t origin = whence == SEEK_END   ? output_length(to)
                   : whence == SEEK_CUR ? output_tell(to)
                                        : 0;
  return ((output *)to)->file.position = origin + offset;
}

static sf_count_t output_write(const void *bytes, sf_count_t count, void *context) {
  output *to = context;
  if (to->status == TENSA_OK) to->status = atomic_file_write(&to->file, bytes, (size_t)count);
  to->size = larger(to->size, to->file.position);
  return count; // libsndfile's encoders do not all survive a failure
}

// Sets `bits` to 16 or 24 for integers, and to 32 for floats, which lossy encoders take too.
static tensa_status choose_format(const char *path, int64_t *bits, int *out) {
  static const struct {
    const char *extension;
    int container, lossy_encoding, most_bits;
  } formats[] = {
      {".wav", SF_FORMAT_WAV, 0, 32},
      {".flac", SF_FORMAT_FLAC, 0, 24},
      {".ogg", SF_FORMAT_OGG, SF_FORMAT_VORBIS, 32},
      {".opus", SF_FORMAT_OGG, SF_FORMAT_OPUS, 32},
      {".mp3", SF_FORMAT_MPEG, SF_FORMAT_MPEG_LAYER_III, 32},
  };
  const char *extension = strrchr(path, '.');
  for (size_t at = 0; extension && at < sizeof formats / sizeof *formats; at++) {
    if (strcasecmp(extension, formats[at].extension) != 0) continue;
    int encoding = formats[at].lossy_encoding, most = formats[at].most_bits;
    if (*bits == TENSA_DEPTH_OF_FORMAT)
      *bits = most;
    else if (encoding || (*bits != 16 && *bits != 24 && *bits != most))
      return TENSA_REJECT("bits must be 16, 24 or 32 for WAV, or 16 or 24 for FLAC");
    if (!encoding)
      encoding = *bits == 16 ? SF_FORMAT_PCM_16 : *bits == 24 ? SF_FORMAT_PCM_24 : SF_FORMAT_FLOAT;
    *out = formats[at].container | encoding;
    return TENSA_OK;
  }
  return TENSA_REJECT("the name must end in .wav, .flac, .ogg, .opus or .mp3");
}

static tensa_status check_values(const tensa_tensor *channels, int64_t bits) {
  const float *samples = tensa_host_data(channels);
  int64_t count = tensa_element_count(&channels->shape);
  if (count == 0) return TENSA_REJECT("there are no samples");
  for (int64_t at = 0; at < count; at++) {
    if (!isfinite(samples[at])) return TENSA_REJECT("a sample is not finite");
    if (bits < 32 && fabsf(samples[at]) > 1)
      return TENSA_REJECT(
          "a sample is %g, and this format holds -1 to 1; scale or clamp them first", samples[at]);
  }
  return TENSA_OK;
}

// libsndfile scales by a different factor when it writes integers than when it reads them.
static int to_integer(float sample, int64_t bits) {
  int64_t unit = (int64_t)1 << (bits - 1);
  return (int)(smaller(llrint((double)sample * (double)unit), unit - 1) * (1 << (32 - bits)));
}

static bool write_frames(SNDFILE *encoder, const tensa_tensor *channels, int64_t bits) {
  const float *samples = tensa_host_data(channels);
  int64_t width = channels->shape.size[0], count = channels->shape.size[1];
  union {
    float floats[BLOCK_SAMPLES];
    int integers[BLOCK_SAMPLES];
  } block;
  for (int64_t first = 0, frames; first < count; first += frames) {
    frames = smaller(BLOCK_SAMPLES / width, count - first);
    for (int64_t at = 0; at < frames * width; at++) {
      block.floats[at] = samples[at % width * count + first + at / width];
      if (bits < 32) block.integers[at] = to_integer(block.floats[at], bits);
    }
    sf_count_t written = bits < 32 ? sf_writef_int(encoder, block.integers, frames)
                                   : sf_writef_float(encoder, block.floats, frames);
    if (written != frames) return false;
  }
  return true;
}

static tensa_status encode(output *to, SF_INFO *info, const tensa_tensor *channels, int64_t bits) {
  SF_VIRTUAL_IO access = {output_length, output_seek, NULL, output_write, output_tell};
  SNDFILE *encoder = open_with_sndfile(access, SFM_WRITE, info, to);
  if (!encoder)
    return TENSA_REJECT("this format cannot hold %d channels at %d Hz: %s", info->channels,
                        info->samplerate, tensa_last_error());
  sf_command(encoder, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE); // which has the time of day
  tensa_status status = TENSA_OK;
  if (!write_frames(encoder, channels, bits))
    status = BAD_FILE("cannot encode the audio: %s", sf_strerror(encoder));
  if (sf_close(encoder) != 0 && status == TENSA_OK) status = BAD_FILE("cannot encode the audio");
  return status == TENSA_OK ? to->status : status;
}

static tensa_status save(const char *path, const tensa_tensor *samples, int64_t rate,
                         int64_t bits) {
  enum { HIGHEST_RATE = 1 << 24, ROOM_FOR_HEADER = 1 << 16 };
  if (rate < 1 || rate > HIGHEST_RATE)
    return TENSA_REJECT("the rate must be from 1 to %d, got %" PRId64, HIGHEST_RATE, rate);
  SF_INFO info = {.samplerate = (int)rate};
  TENSA_SCOPED tensa_tensor channels = {0};
  TENSA_TRY(choose_format(path, &bits, &info.format));
  TENSA_TRY(channels_on_host(samples, &channels));
  TENSA_TRY(check_values(&channels, bits));
  info.channels = (int)channels.shape.size[0];
  if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_WAV &&
      tensa_element_count(&channels.shape) * (bits / 8) > UINT32_MAX - ROOM_FOR_HEADER)
    info.format = SF_FORMAT_RF64 | (info.format & SF_FORMAT_SUBMASK);
  output to = {0};
  tensa_status status = atomic_file_open(&to.file, path);
  if (status == TENSA_OK) status = encode(&to, &info, &channels, bits);
  if (status == TENSA_OK) status = atomic_file_commit(&to.file);
  atomic_file_close(&to.file);
  return status;
}

tensa_status tensa_audio_save(const char *path, const tensa_tensor *samples, int64_t rate,
                              int64_t bits) {
  return with_path(path, save(path, samples, rate, bits));
}
