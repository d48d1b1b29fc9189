// WebP through libwebp. An animation gives its first frame, and a still image counts as one frame.
#include <errno.h>
#include <webp/decode.h>
#include <webp/demux.h>

#include "codecs/image/codec.h"
#include "codecs/image/orientation.h"

static tensa_status corrupt(void) {
  return BAD_FILE("cannot decode the WebP: it is truncated or corrupt");
}

static byte_span find_chunk(const WebPDemuxer *container, const char *name) {
  WebPChunkIterator found;
  if (!WebPDemuxGetChunk(container, name, 1, &found)) return (byte_span){0};
  byte_span content = {found.chunk.bytes, found.chunk.size};
  WebPDemuxReleaseChunkIterator(&found);
  return content;
}

static VP8StatusCode decode_start(const WebPData *part, WebPDecoderConfig *config) {
  WebPIDecoder *decoder = WebPIDecode(NULL, 0, config);
  if (!decoder) return VP8_STATUS_OUT_OF_MEMORY;
  VP8StatusCode outcome = WebPIUpdate(decoder, part->bytes, part->size);
  WebPIDelete(decoder);
  return outcome == VP8_STATUS_SUSPENDED ? VP8_STATUS_OK : outcome;
}

static tensa_status draw_frame(const WebPIterator *frame, const tensa_tensor *canvas) {
  int64_t channels = canvas->shape.size[2];
  uint8_t *corner = pixel_row(canvas, frame->y_offset) + frame->x_offset * channels;
  size_t room = (size_t)(pixel_row(canvas, canvas->shape.size[0]) - corner);
  int stride = (int)(canvas->shape.size[1] * channels);
  WebPDecoderConfig config;
  if (!WebPInitDecoderConfig(&config))
    return BAD_FILE("libwebp is not the version that tensa was built for");
  config.output.colorspace = channels == 4 ? MODE_RGBA : MODE_RGB;
  config.output.is_external_memory = true;
  config.output.u.RGBA = (WebPRGBABuffer){.rgba = corner, .stride = stride, .size = room};
  VP8StatusCode outcome = frame->complete
                              ? WebPDecode(frame->fragment.bytes, frame->fragment.size, &config)
                              : decode_start(&frame->fragment, &config);
  if (outcome == VP8_STATUS_OUT_OF_MEMORY) return OUT_OF_MEMORY();
  return outcome == VP8_STATUS_OK ? TENSA_OK : corrupt();
}

static tensa_status read_webp(const WebPDemuxer *container, const tensa_image_options *options,
                              stored_image *out) {
  int64_t height = WebPDemuxGetI(container, WEBP_FF_CANVAS_HEIGHT);
  int64_t width = WebPDemuxGetI(container, WEBP_FF_CANVAS_WIDTH);
  uint32_t flags = WebPDemuxGetI(container, WEBP_FF_FORMAT_FLAGS);
  WebPIterator frame; // the demuxer has checked that it lies within the canvas
  if (!WebPDemuxGetFrame(container, 1, &frame)) return corrupt();
  // As in Pillow, alpha that no header announces is ignored.
  bool has_alpha = flags & ALPHA_FLAG || (frame.has_alpha && !(flags & ANIMATION_FLAG));
  tensa_status status = frame.complete ? TENSA_OK : report_truncated("WebP", options);
  if (status == TENSA_OK)
    status = allocate_pixels(height, width, has_alpha ? color_channels(options) : 3, TENSA_UINT8,
                             options, &out->pixels);
  if (status == TENSA_OK && flags & ANIMATION_FLAG) // a frame need not cover the canvas
    memset(tensa_host_data(&out->pixels), 0, (size_t)tensa_element_count(&out->pixels.shape));
  if (status == TENSA_OK) status = draw_frame(&frame, &out->pixels);
  WebPDemuxReleaseIterator(&frame);
  TENSA_TRY(status);
  return read_orientation(find_chunk(container, "EXIF"), find_chunk(container, "XMP "),
                          &out->orientation);
}

tensa_status decode_webp(byte_span file, const tensa_image_options *options, stored_image *out) {
  size_t claimed = 8 + unsigned_at(file, 4, 4, false);
  bool is_cut = claimed > file.size; // or its length is wrong; the first frame may be whole
  errno = 0;                         // the only sign of why the demuxer failed
  WebPDemuxer *container = is_cut ? WebPDemuxPartial(&(WebPData){file.data, file.size}, NULL)
                                  : WebPDemux(&(WebPData){file.data, claimed});
  tensa_status status = TENSA_OK;
  if (container && WebPDemuxGetI(container, WEBP_FF_FRAME_COUNT) > 0)
    status = read_webp(container, options, out);
  else if (errno == ENOMEM)
    status = OUT_OF_MEMORY();
  else
    status = corrupt();
  WebPDemuxDelete(container);
  return status;
}
