// AVIF through libavif, as in Pillow. libheif reads it too, but repeats each chroma sample where
// libavif interpolates.
#include <avif/avif.h>

#include "base/integers.h"
#include "codecs/image/codec.h"
#include "io/printable.h"

enum { USUAL_PIXELS = 1 << 24 };

static tensa_status check_call(const avifDecoder *decoder, avifResult result) {
  if (result == AVIF_RESULT_OK) return TENSA_OK;
  if (result == AVIF_RESULT_OUT_OF_MEMORY) return OUT_OF_MEMORY();
  const char *cause = *decoder->diag.error ? decoder->diag.error : avifResultToString(result);
  return BAD_FILE("the AVIF is truncated, corrupt or of an unsupported kind: %s",
                  printable_string(cause).text);
}

// The file states quarter turns to the left, and then a mirroring.
static int exif_orientation(const avifImage *image) {
  static const int orientations[3][4] = {{1, 8, 3, 6}, {4, 5, 2, 7}, {2, 7, 4, 5}};
#if AVIF_VERSION_MAJOR >= 1
  int is_left_to_right = image->imir.axis & 1;
#else
  int is_left_to_right = image->imir.mode & 1;
#endif
  int mirror = image->transformFlags & AVIF_TRANSFORM_IMIR ? 1 + is_left_to_right : 0;
  return orientations[mirror]
                     [image->transformFlags & AVIF_TRANSFORM_IROT ? image->irot.angle & 3 : 0];
}

static tensa_status read_avif(avifDecoder *decoder, byte_span file,
                              const tensa_image_options *options, stored_image *out) {
  decoder->strictFlags = AVIF_STRICT_DISABLED; // older encoders break rules that change no pixel
  decoder->ignoreExif = decoder->ignoreXMP = AVIF_TRUE;
  TENSA_TRY(check_call(decoder, avifDecoderSetIOMemory(decoder, file.data, file.size)));
  TENSA_TRY(check_call(decoder, avifDecoderParse(decoder)));
  const avifImage *image = decoder->image;
  TENSA_TRY(check_pixel_limit(image->height, image->width, options));
  // The AV1 stream states its size a second time, and its decoder allocates by that.
  int64_t allowance = 2 * (int64_t)image->height * image->width + USUAL_PIXELS;
  decoder->imageSizeLimit = (uint32_t)smaller(allowance, decoder->imageSizeLimit);
  TENSA_TRY(check_call(decoder, avifDecoderNextImage(decoder)));
  bool is_wide = image->depth > 8 && options->dtype == TENSA_UINT16;
  TENSA_TRY(allocate_pixels(image->height, image->width, decoder->alphaPresent ? 4 : 3,
                            is_wide ? TENSA_UINT16 : TENSA_UINT8, options, &out->pixels));
  avifRGBImage rgb;
  avifRGBImageSetDefaults(&rgb, image);
  rgb.depth = is_wide ? 16 : 8;
  rgb.format = decoder->alphaPresent ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
  rgb.pixels = tensa_host_data(&out->pixels);
  rgb.rowBytes = image->width * avifRGBImagePixelSize(&rgb);
  out->orientation = exif_orientation(image);
  return check_call(decoder, avifImageYUVToRGB(image, &rgb));
}

tensa_status decode_avif(byte_span file, const tensa_image_options *options, stored_image *out) {
  avifDecoder *decoder = avifDecoderCreate();
  if (!decoder) return OUT_OF_MEMORY();
  tensa_status status = read_avif(decoder, file, options, out);
  avifDecoderDestroy(decoder);
  return status;
}
