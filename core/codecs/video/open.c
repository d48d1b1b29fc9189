// Opening a stream so that FFmpeg reads only the given bytes, and prints nothing.
#include <errno.h>
#include <pthread.h>

#include "codecs/video/stream_reader.h"
#include "io/printable.h"

// No playlist, script or sequence of files is among these.
#define CONTAINERS                                                                                 \
  "mov,matroska,avi,asf,flv,mpeg,mpegts,gif,ogg,wav,w64,aiff,caf,au,voc,nistsphere,flac,aac,ac3,"  \
  "eac3,amr,wv"

enum { BUFFER_SIZE = 1 << 16 };

static _Thread_local stream_reader *open_reader;

// FFmpeg has one log for the process, so what the host's own use of it logs is passed on.
static void note_complaint(void *source, int level, const char *format, va_list values) {
  stream_reader *reader = open_reader;
  if (!reader) av_log_default_callback(source, level, format, values);
  if (!reader || level > AV_LOG_ERROR) return;
  reader->has_complained |= source == reader->container;
  (void)vsnprintf(reader->complaint, sizeof reader->complaint, format, values);
  reader->complaint[strcspn(reader->complaint, "\n")] = '\0';
}

static void take_over_log(void) { av_log_set_callback(note_complaint); }

tensa_status check_ffmpeg(const stream_reader *reader, int result) {
  if (result >= 0) return TENSA_OK;
  // FFmpeg gives this code also for an absurd size in a file, for which it asks for no memory.
  if (result == AVERROR(ENOMEM) && errno == ENOMEM) return OUT_OF_MEMORY();
  if (result == AVERROR(ENOMEM)) result = AVERROR_INVALIDDATA;
  return BAD_FILE(
      "the %s is truncated, corrupt or of an unsupported kind: %s",
      av_get_media_type_string(reader->type),
      printable_string(*reader->complaint ? reader->complaint : av_err2str(result)).text);
}

static int read_bytes(void *file, uint8_t *to, int count) {
  count = (int)media_read(file, to, count);
  return count > 0 ? count : AVERROR_EOF;
}

static int64_t seek(void *file, int64_t offset, int whence) {
  if (whence & AVSEEK_SIZE) return ((media_file *)file)->size;
  return media_seek(file, offset, whence & ~AVSEEK_FORCE);
}

static tensa_status open_container(stream_reader *reader) {
  reader->file->position = 0;
  uint8_t *buffer = av_malloc(BUFFER_SIZE);
  if (buffer)
    reader->input =
        avio_alloc_context(buffer, BUFFER_SIZE, 0, reader->file, read_bytes, NULL, seek);
  if (!reader->input) av_free(buffer);
  AVFormatContext *container = reader->container = reader->input ? avformat_alloc_context() : NULL;
  if (!container) return OUT_OF_MEMORY();
  container->pb = reader->input;
  container->format_whitelist = av_strdup(CONTAINERS);
  container->protocol_whitelist = av_strdup("none");
  if (!container->format_whitelist || !container->protocol_whitelist) return OUT_OF_MEMORY();
  return check_ffmpeg(reader, avformat_open_input(&reader->container, "", NULL, NULL));
}

// This decodes a few frames of every stream, so it gets the decoder's limit too.
static tensa_status describe_streams(stream_reader *reader) {
  unsigned count = reader->container->nb_streams;
  AVDictionary **settings = (AVDictionary **)av_calloc(count + 1, sizeof(void *));
  int result = settings ? 0 : AVERROR(ENOMEM);
  for (unsigned at = 0; result >= 0 && at < count; at++)
    result = av_dict_set_int(&settings[at], "max_pixels", reader->max_pixels, 0);
  if (result >= 0) result = avformat_find_stream_info(reader->container, settings);
  for (unsigned at = 0; settings && at < count; at++) av_dict_free(&settings[at]);
  av_free((void *)settings);
  return check_ffmpeg(reader, result);
}

static tensa_status open_decoder(stream_reader *reader) {
  AVFormatContext *container = reader->container;
  const AVCodec *codec = NULL;
  int index = av_find_best_stream(container, reader->type, -1, -1, &codec, 0);
  const char *medium = av_get_media_type_string(reader->type);
  if (index == AVERROR_DECODER_NOT_FOUND)
    return BAD_FILE("FFmpeg has no decoder for its %s", medium);
  if (index < 0 && reader->has_complained) return check_ffmpeg(reader, index);
  if (index < 0 || container->streams[index]->disposition & AV_DISPOSITION_ATTACHED_PIC)
    return BAD_FILE("the file has no %s, or is truncated", medium);
  reader->stream = container->streams[index];
  for (unsigned at = 0; at < container->nb_streams; at++)
    if (container->streams[at] != reader->stream) container->streams[at]->discard = AVDISCARD_ALL;
  AVCodecContext *decoder = reader->decoder = avcodec_alloc_context3(codec);
  reader->packet = av_packet_alloc();
  reader->frame = av_frame_alloc();
  if (!decoder || !reader->packet || !reader->frame) return OUT_OF_MEMORY();
  TENSA_TRY(check_ffmpeg(reader, avcodec_parameters_to_context(decoder, reader->stream->codecpar)));
  decoder->pkt_timebase = reader->stream->time_base;
  decoder->max_pixels = reader->max_pixels;
  if (codec->id == AV_CODEC_ID_FLAC) decoder->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
  decoder->thread_count = 1; // callers run files side by side
  return check_ffmpeg(reader, avcodec_open2(decoder, codec, NULL));
}

tensa_status open_stream_reader(stream_reader *reader) {
  static pthread_once_t starting = PTHREAD_ONCE_INIT;
  pthread_once(&starting, take_over_log);
  close_stream_reader(reader);
  *reader = (stream_reader){
      .file = reader->file,
      .type = reader->type,
      .max_pixels = FFMIN(reader->max_pixels, INT_MAX),
      .awaits_key = reader->type == AVMEDIA_TYPE_VIDEO,
      .earliest_key = INT64_MIN,
      .reached = AV_NOPTS_VALUE,
  };
  open_reader = reader;
  errno = 0;
  TENSA_TRY(open_container(reader));
  TENSA_TRY(describe_streams(reader));
  return open_decoder(reader);
}

void close_stream_reader(stream_reader *reader) {
  av_frame_free(&reader->frame);
  av_packet_free(&reader->packet);
  avcodec_free_context(&reader->decoder);
  avformat_close_input(&reader->container);
  if (reader->input) av_freep((void *)&reader->input->buffer);
  avio_context_free(&reader->input);
  open_reader = NULL;
}
