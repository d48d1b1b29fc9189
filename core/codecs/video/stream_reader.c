// FFmpeg carries on past damage. Here a cut last packet is dropped, and any other loss is an error.
#include "codecs/video/stream_reader.h"

#include <libavutil/common.h>
#include <math.h>

int64_t timestamp_after(const stream_reader *reader, int64_t from, double seconds) {
  double ticks = seconds / av_q2d(reader->stream->time_base);
  return av_sat_add64(from, llround(fmax(fmin(ticks, 0x1p62), -0x1p62)));
}

// A gap in time alone may be a pause or a wrong length, and a complaint alone may be about filler.
static tensa_status check_gap(const stream_reader *reader, int64_t next) {
  const double longest_packet = 0.2; // seconds
  if (!reader->has_complained || reader->reached == AV_NOPTS_VALUE || next == AV_NOPTS_VALUE)
    return TENSA_OK;
  double gap = seconds_between(reader, reader->reached, next);
  if (gap <= longest_packet) return TENSA_OK;
  return BAD_FILE("the %s is truncated or corrupt: %.1f s of it are missing",
                  av_get_media_type_string(reader->type), gap);
}

static int64_t stated_end(const stream_reader *reader) {
  const AVStream *stream = reader->stream;
  const AVFormatContext *container = reader->container;
  if (container->duration_estimation_method != AVFMT_DURATION_FROM_STREAM) return AV_NOPTS_VALUE;
  int64_t start = stream->start_time == AV_NOPTS_VALUE ? 0 : stream->start_time;
  if (stream->duration != AV_NOPTS_VALUE) return av_sat_add64(start, stream->duration);
  if (container->duration == AV_NOPTS_VALUE) return AV_NOPTS_VALUE;
  return timestamp_after(reader, 0, (double)container->duration / AV_TIME_BASE);
}

// FFmpeg ends a GIF at the first block that it does not know. A whole one ends with a semicolon.
static tensa_status check_end(const stream_reader *reader) {
  enum { LONGEST_COMMENT = 1024 };
  uint8_t buffer[1];
  bool stopped_early = reader->decoder->codec_id == AV_CODEC_ID_GIF &&
                       reader->file->size - reader->bytes_used > LONGEST_COMMENT &&
                       HAS_AT(media_peek(reader->file, reader->file->size - 1, buffer, 1), 0, ";");
  return stopped_early ? check_ffmpeg(reader, AVERROR_INVALIDDATA)
                       : check_gap(reader, stated_end(reader));
}

static tensa_status read_whole_packet(stream_reader *reader) {
  AVPacket *packet = reader->packet;
  for (bool follows_damage = false;;) {
    av_packet_unref(packet);
    int result = av_read_frame(reader->container, packet);
    reader->has_ended = result < 0;
    if (result == AVERROR(ENOMEM) ||
        (result < 0 && result != AVERROR_EOF && !avio_feof(reader->input)))
      return check_ffmpeg(reader, result);
    if (reader->has_ended) return check_end(reader);
    if (packet->stream_index != reader->stream->index || packet->size == 0) continue;
    if (follows_damage) return check_ffmpeg(reader, AVERROR_INVALIDDATA);
    follows_damage = packet->flags & AV_PKT_FLAG_CORRUPT;
    if (!follows_damage) break;
    reader->has_complained = true;
  }
  reader->bytes_used = packet->pos + packet->size;
  int64_t time = packet->pts == AV_NOPTS_VALUE ? packet->dts : packet->pts;
  if (time == AV_NOPTS_VALUE) return TENSA_OK;
  TENSA_TRY(check_gap(reader, packet->dts == AV_NOPTS_VALUE ? time : packet->dts));
  reader->reached = FFMAX(reader->reached, av_sat_add64(time, packet->duration));
  return TENSA_OK;
}

tensa_status read_packet(stream_reader *reader) {
  const AVPacket *packet = reader->packet;
  do {
    TENSA_TRY(read_whole_packet(reader));
    if (packet->flags & AV_PKT_FLAG_KEY && packet->pts >= reader->earliest_key)
      reader->awaits_key = false;
  } while (reader->awaits_key && !reader->has_ended);
  return TENSA_OK;
}

static tensa_status forgive_if_last(stream_reader *reader, int result) {
  if (result == AVERROR(ENOMEM)) return check_ffmpeg(reader, result);
  if (!reader->has_ended) TENSA_TRY(read_packet(reader));
  if (!reader->has_ended) return check_ffmpeg(reader, result);
  avcodec_send_packet(reader->decoder, NULL);
  reader->has_complained = true;
  return check_gap(reader, stated_end(reader));
}

tensa_status read_frame(stream_reader *reader) {
  for (bool has_failed = false;;) {
    int result = avcodec_receive_frame(reader->decoder, reader->frame);
    if (result == AVERROR(EAGAIN)) {
      TENSA_TRY(read_packet(reader));
      result = avcodec_send_packet(reader->decoder, reader->has_ended ? NULL : reader->packet);
      if (result >= 0) continue;
    }
    if (result >= 0 || result == AVERROR_EOF) {
      reader->has_ended = result == AVERROR_EOF;
      break;
    }
    if (reader->skips_errors && result == AVERROR_INVALIDDATA) continue;
    if (has_failed) return check_ffmpeg(reader, result);
    has_failed = true;
    TENSA_TRY(forgive_if_last(reader, result));
  }
  bool is_concealed =
      reader->frame->decode_error_flags || reader->frame->flags & AV_FRAME_FLAG_CORRUPT;
  return check_ffmpeg(reader, is_concealed ? AVERROR_INVALIDDATA : 0);
}

bool seek_stream(stream_reader *reader, int64_t timestamp) {
  if (av_seek_frame(reader->container, reader->stream->index, timestamp, AVSEEK_FLAG_BACKWARD) < 0)
    return false;
  avcodec_flush_buffers(reader->decoder);
  reader->has_ended = false;
  reader->awaits_key = reader->type == AVMEDIA_TYPE_VIDEO;
  reader->reached = AV_NOPTS_VALUE;
  return true;
}
