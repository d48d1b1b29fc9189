// The audio in the containers that only FFmpeg reads, such as M4A and WebM.
#include <libavutil/mathematics.h>
#include <math.h>

#include "base/integers.h"
#include "codecs/audio/codec.h"
#include "codecs/video/stream_reader.h"

enum { BLOCK_SAMPLES = 8192, MOST_CHANNELS = 1024 };

static float sample_at(const void *samples, enum AVSampleFormat format, int64_t at) {
  switch (format) {
    case AV_SAMPLE_FMT_U8: return (float)(((const uint8_t *)samples)[at] - 128) * 0x1p-7F;
    case AV_SAMPLE_FMT_S16: return (float)((const int16_t *)samples)[at] * 0x1p-15F;
    case AV_SAMPLE_FMT_S32: return (float)((const int32_t *)samples)[at] * 0x1p-31F;
    case AV_SAMPLE_FMT_S64: return (float)((const int64_t *)samples)[at] * 0x1p-63F;
    case AV_SAMPLE_FMT_DBL: return (float)((const double *)samples)[at];
    default: return ((const float *)samples)[at];
  }
}

static tensa_status append_decoded(const AVFrame *decoded, audio_track *out) {
  int channels = decoded->ch_layout.nb_channels;
  if (channels > MOST_CHANNELS) return BAD_FILE("the audio has %d channels", channels);
  TENSA_TRY(set_track_format(out, decoded->sample_rate, channels));
  bool is_planar = av_sample_fmt_is_planar(decoded->format);
  enum AVSampleFormat format = av_get_packed_sample_fmt(decoded->format);
  float block[BLOCK_SAMPLES];
  for (int64_t first = 0, count; first < decoded->nb_samples; first += count) {
    count = smaller(BLOCK_SAMPLES / channels, decoded->nb_samples - first);
    for (int c = 0; c < channels; c++)
      for (int64_t at = 0; at < count; at++)
        block[at * channels + c] = sample_at(decoded->extended_data[is_planar ? c : 0], format,
                                             is_planar ? first + at : (first + at) * channels + c);
    TENSA_TRY(append_frames(out, block, count, channels));
  }
  return TENSA_OK;
}

// A decoded frame whose place is known both as a timestamp and as a count of samples.
typedef struct {
  int64_t timestamp, position, length;
} landmark;

// Matroska rounds its timestamps to milliseconds, but a codec's frames have one length or a few.
static int64_t position_of(const stream_reader *reader, landmark known, int64_t rate) {
  const AVFrame *frame = reader->frame;
  double distance = seconds_between(reader, known.timestamp, frame->pts) * (double)rate;
  double step = (double)av_gcd(known.length, frame->nb_samples);
  double snapped = round(distance / step) * step;
  if (fabs(snapped - distance) <= seconds_between(reader, 0, 1) * (double)rate) distance = snapped;
  return known.position + llround(fmax(fmin(distance, 0x1p60), -1));
}

// Takes a reader at a whole frame, and leaves it at a later one before the first wanted sample.
// Clears `is_found` if the container's seeking or timestamps were no good for that.
static tensa_status seek_to_start(stream_reader *reader, audio_track *out, bool *is_found) {
  const double warm_up = 0.5; // seconds; a decoder's output depends on what came before
  landmark known = {reader->frame->pts, out->position, larger(reader->frame->nb_samples, 1)};
  double distance = (double)(out->first - out->position) / (double)out->rate - warm_up;
  if (distance < warm_up || known.timestamp == AV_NOPTS_VALUE) return TENSA_OK;
  if (reader->decoder->codec_id == AV_CODEC_ID_VORBIS) return TENSA_OK; // too short for position_of
  *is_found = seek_stream(reader, timestamp_after(reader, known.timestamp, distance));
  // The first frame may be incomplete.
  for (int frames = 0; *is_found && frames < 2; frames++) {
    tensa_status status = read_frame(reader);
    if (status == TENSA_NO_MEMORY) return status;
    *is_found = status == TENSA_OK && !reader->has_ended && reader->frame->pts != AV_NOPTS_VALUE;
  }
  if (*is_found) out->position = position_of(reader, known, out->rate);
  *is_found &= out->position >= known.position && out->position <= out->first;
  return TENSA_OK;
}

// In a FLAC file, filler fails to decode and damage may be dropped without a word. But each block
// states its own place, and the header their total.
static bool lacks_blocks(const stream_reader *reader, int64_t position, int64_t block_length) {
  if (!reader->has_ended) return reader->frame->pts != position;
  return reader->stream->duration > position + block_length;
}

static tensa_status read_samples(stream_reader *reader, bool may_seek, audio_track *out,
                                 bool *is_found) {
  TENSA_TRY(open_stream_reader(reader));
  bool is_flac = reader->skips_errors = strcmp(reader->container->iformat->name, "flac") == 0;
  out->position = 0;
  *is_found = true;
  for (int64_t frames = 0, length = 0; !is_track_full(out); frames++) {
    TENSA_TRY(read_frame(reader));
    if (is_flac && lacks_blocks(reader, out->position, length))
      return BAD_FILE("blocks are missing");
    if (reader->has_ended) break;
    // The first frame may lack the encoder's delay, so the second is the landmark.
    if (may_seek && frames == 1) TENSA_TRY(seek_to_start(reader, out, is_found));
    if (!*is_found) break;
    length = reader->frame->nb_samples;
    TENSA_TRY(append_decoded(reader->frame, out));
  }
  return TENSA_OK;
}

tensa_status decode_with_ffmpeg(media_file *file, audio_track *out) {
  stream_reader reader = {file, AVMEDIA_TYPE_AUDIO, .max_pixels = PIXELS_OF_8K};
  bool is_found = false;
  tensa_status status = read_samples(&reader, true, out, &is_found);
  if (status == TENSA_OK && !is_found) status = read_samples(&reader, false, out, &is_found);
  close_stream_reader(&reader);
  return status;
}
