#include "codecs/video/frame_converter.h"

#include <libswscale/swscale.h>

#include "base/integers.h"
#include "codecs/image/codec.h"
#include "tensa/view.h"

enum { MATRIX_SIZE = 9 * sizeof(int32_t), VECTOR_PIXELS = 64 };

static const void *display_matrix(const stream_reader *reader) {
  const AVFrameSideData *own = av_frame_get_side_data(reader->frame, AV_FRAME_DATA_DISPLAYMATRIX);
  if (own && own->size >= MATRIX_SIZE) return own->data;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const AVCodecParameters *codec = reader->stream->codecpar;
  const AVPacketSideData *stated = av_packet_side_data_get(
      codec->coded_side_data, codec->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  return stated && stated->size >= MATRIX_SIZE ? stated->data : NULL;
#else
  size_t size = 0;
  const void *stated = av_stream_get_side_data(reader->stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
  return size >= MATRIX_SIZE ? stated : NULL;
#endif
}

// The matrix {a, b, _, c, d, ...} shows the stored (x, y) at (a x + c y, b x + d y).
static int exif_orientation(const int32_t *matrix) {
  if (!matrix) return 1;
  int64_t a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
  if (magnitude(a) >= magnitude(b)) return d >= 0 ? (a >= 0 ? 1 : 2) : (a >= 0 ? 4 : 3);
  return b >= 0 ? (c >= 0 ? 5 : 6) : (c >= 0 ? 8 : 7);
}

static tensa_status prepare(frame_converter *converter, const stream_reader *reader) {
  int height = converter->height = reader->frame->height,
      width = converter->width = reader->frame->width;
  tensa_shape roomy = {3, {height + 1, round_up_to(width, VECTOR_PIXELS) + VECTOR_PIXELS, 3}};
  TENSA_TRY(tensa_empty(&roomy, TENSA_UINT8, tensa_cpu(), &converter->stored));
  tensa_share(&converter->stored, &converter->upright);
  tensa_narrow(&converter->upright, 0, 0, height);
  tensa_narrow(&converter->upright, 1, 0, width);
  turn_upright(&converter->upright, exif_orientation(display_matrix(reader)));
  return TENSA_OK;
}

// The scaler would take every video as BT.601, and its range from the pixel format alone.
static void state_colors(struct SwsContext *scaler, const AVFrame *frame) {
  int *from = NULL, *to = NULL, is_full = 0, is_rgb_full = 0, brightness = 0, contrast = 0,
      saturation = 0;
  if (sws_getColorspaceDetails(scaler, &from, &is_full, &to, &is_rgb_full, &brightness, &contrast,
                               &saturation) < 0)
    return;
  if (frame->color_range != AVCOL_RANGE_UNSPECIFIED)
    is_full = frame->color_range == AVCOL_RANGE_JPEG;
  sws_setColorspaceDetails(scaler, sws_getCoefficients((int)frame->colorspace), is_full, to,
                           is_rgb_full, brightness, contrast, saturation);
}

tensa_status convert_frame(frame_converter *converter, const stream_reader *reader) {
  const AVFrame *frame = reader->frame;
  if (!converter->stored.storage) TENSA_TRY(prepare(converter, reader));
  // Bicubic is what the ffmpeg command uses.
  converter->scaler = sws_getCachedContext(converter->scaler, frame->width, frame->height,
                                           frame->format, converter->width, converter->height,
                                           AV_PIX_FMT_RGB24, SWS_BICUBIC, NULL, NULL, NULL);
  if (!converter->scaler) return check_ffmpeg(reader, AVERROR(ENOMEM));
  state_colors(converter->scaler, frame);
  uint8_t *planes[4] = {tensa_host_data(&converter->stored)};
  int strides[4] = {(int)converter->stored.strides[0]};
  return check_ffmpeg(reader, sws_scale(converter->scaler, (const uint8_t *const *)frame->data,
                                        frame->linesize, 0, frame->height, planes, strides));
}

void close_frame_converter(frame_converter *converter) {
  sws_freeContext(converter->scaler);
  tensa_release(&converter->stored);
  tensa_release(&converter->upright);
}
