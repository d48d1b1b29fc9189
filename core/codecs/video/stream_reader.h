// The packets and decoded frames of one stream of a file, through FFmpeg.
#ifndef TENSA_CODECS_VIDEO_STREAM_READER_H
#define TENSA_CODECS_VIDEO_STREAM_READER_H

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#include "io/media_file.h"

enum { PIXELS_OF_8K = 1 << 26 }; // room for any real frame

typedef struct {
  media_file *file;
  enum AVMediaType type;
  int64_t max_pixels; // of a frame

  AVIOContext *input;
  AVFormatContext *container;
  AVStream *stream;
  AVCodecContext *decoder;
  AVPacket *packet;
  AVFrame *frame;

  bool skips_errors;    // of the decoder, for a caller that finds missing frames itself
  bool has_ended;       // instead of giving another packet or frame
  bool awaits_key;      // packets are passed over until a key frame...
  int64_t earliest_key; // ...with this timestamp or a later one
  int64_t reached;      // where the packets so far end, or AV_NOPTS_VALUE after a seek
  int64_t bytes_used;   // up to the end of the latest packet
  bool has_complained;  // about the container
  char complaint[160];  // FFmpeg's latest
} stream_reader;

// Takes a reader with the first three fields set, or an open one, which starts again. A thread has
// one open reader at a time. Close it whatever the status.
tensa_status open_stream_reader(stream_reader *reader);
void close_stream_reader(stream_reader *reader);

tensa_status read_packet(stream_reader *reader);
tensa_status read_frame(stream_reader *reader);

// Goes to a key frame at or before the timestamp, if the container can.
bool seek_stream(stream_reader *reader, int64_t timestamp);

// For what an FFmpeg function returned.
tensa_status check_ffmpeg(const stream_reader *reader, int result);

// From timestamps in the stream's unit, which a file can set to anything.
static inline double seconds_between(const stream_reader *reader, int64_t from, int64_t to) {
  AVRational unit = reader->stream->time_base;
  return ((double)to - (double)from) * unit.num / unit.den;
}

int64_t timestamp_after(const stream_reader *reader, int64_t from, double seconds);

#endif
