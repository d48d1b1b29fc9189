// From a file to the samples that were asked for.
#include <stdlib.h>

#include "base/integers.h"
#include "codecs/audio/codec.h"

// Digital silence, the best case for any encoder, gives under 400 samples for each byte.
enum { SAMPLES_PER_BYTE = 512, SAMPLES_OF_ANY_FILE = 1 << 26 };

static const format_set audio_formats = {
    FORMAT_WAV | FORMAT_FLAC | FORMAT_OGG | FORMAT_MP3 | FORMAT_ID3_TAGGED | FORMAT_CAF |
        FORMAT_SNDFILE | FORMAT_FFMPEG | FORMAT_UNKNOWN,
    "audio",
};

// Taggers put these before any format, and some pad them with zeros that they do not count.
static tensa_status skip_id3_tags(media_file *file) {
  enum { SIZE_AT = 6, HEADER_SIZE = 10 };
  uint8_t buffer[HEADER_SIZE];
  for (byte_span tag; tag = media_peek(file, 0, buffer, HEADER_SIZE), HAS_AT(tag, 0, "ID3");) {
    int64_t size = 0;
    for (size_t at = SIZE_AT; at < HEADER_SIZE; at++) // seven bits in each byte
      size = size << 7 | (int64_t)(unsigned_at(tag, at, 1, false) & 0x7f);
    byte_span footer = media_peek(file, HEADER_SIZE + size, buffer, HEADER_SIZE);
    if (HAS_AT(footer, 0, "3DI")) size += HEADER_SIZE; // the flag that announces it may be wrong
    media_narrow(file, HEADER_SIZE + size, INT64_MAX);
    while (media_read(file, buffer, 1) == 1 && buffer[0] == 0) media_narrow(file, 1, INT64_MAX);
    file->position = 0;
    if (file->size == 0) return BAD_FILE("the file is truncated: no audio follows its ID3 tag");
  }
  return TENSA_OK;
}

static tensa_status decode_with_plugin(media_file *file, audio_track *out) {
  const void *plugin = NULL;
  TENSA_TRY(out->options.plugins.load(out->options.plugins.context, "ffmpeg", &plugin));
  audio_decoder *const *decode = (audio_decoder *const *)plugin;
  return (*decode)(file, out);
}

static tensa_status decode_by_format(media_file *file, audio_track *out) {
  media_format format;
  TENSA_TRY(skip_id3_tags(file));
  tensa_status status = media_expect_format(file, &audio_formats, &format);
  switch (format) {
    case FORMAT_WAV: return decode_wav(file, out);
    case FORMAT_FLAC: return decode_with_sndfile(file, (correction){0}, "FLAC", out);
    case FORMAT_SNDFILE: return decode_with_sndfile(file, (correction){0}, "audio", out);
    case FORMAT_CAF: return decode_caf(file, out);
    case FORMAT_OGG: return decode_ogg(file, out);
    case FORMAT_MP3: return decode_mp3(file, out);
    case FORMAT_FFMPEG: return decode_with_plugin(file, out);
    default: break;
  }
  // Stray bytes may lie between a tag and an MP3's first frame, which its decoder finds.
  if (file->start > 0) return decode_mp3(file, out);
  return status == TENSA_OK ? decode_headless_mp3(file, out) : status;
}

// libsndfile's containers can hold codecs that it lacks, such as FLAC in Ogg or AAC in CAF.
static tensa_status decode(media_file *file, audio_track *out) {
  tensa_status status = decode_by_format(file, out);
  if (!out->needs_ffmpeg || status == TENSA_NO_MEMORY) return status;
  char cause[512];
  (void)snprintf(cause, sizeof cause, "%s", tensa_last_error());
  out->count = 0;
  status = decode_with_plugin(file, out);
  return status == TENSA_FILE_ERROR ? BAD_FILE("%s (FFmpeg: %s)", cause, tensa_last_error())
                                    : status;
}

static tensa_status check_not_empty(const audio_track *track) {
  if (track->count > 0) return TENSA_OK;
  if (track->first > 0) return BAD_FILE("the audio ends before start, %g s", track->options.start);
  return BAD_FILE("the audio is empty or truncated: it has no samples");
}

static tensa_status load(media_file *file, const tensa_audio_options *options, tensa_tensor *out,
                         int64_t *rate) {
  audio_track track = {.options = *options};
  if (options->max_samples == TENSA_LIMIT_BY_SIZE)
    track.options.max_samples = larger(SAMPLES_OF_ANY_FILE, SAMPLES_PER_BYTE * file->size);
  tensa_status status = decode(file, &track);
  if (status == TENSA_OK) status = check_not_empty(&track);
  *rate = options->rate == TENSA_RATE_OF_FILE ? track.rate : options->rate;
  if (status == TENSA_OK) status = resample_track(&track, *rate, out);
  free(track.samples);
  return status;
}

tensa_status tensa_audio_decode(const void *bytes, size_t size, const tensa_audio_options *options,
                                tensa_tensor *out, int64_t *rate) {
  media_file file = media_in_memory(bytes, size);
  return load(&file, options, out, rate);
}

tensa_status tensa_audio_load(const char *path, const tensa_audio_options *options,
                              tensa_tensor *out, int64_t *rate) {
  media_file file;
  tensa_status status = open_media_file(path, &audio_formats, &file);
  if (status == TENSA_OK) status = load(&file, options, out, rate);
  return close_media_file(&file, path, status);
}
