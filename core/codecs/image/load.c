// From a file's bytes to an upright image in the mode and dtype that were asked for.
#include "codecs/image/codec.h"
#include "io/media_file.h"
#include "tensa/copy.h"

static const format_set image_formats = {
    FORMAT_JPEG | FORMAT_PNG | FORMAT_WEBP | FORMAT_HEIF | FORMAT_AVIF | FORMAT_TIFF | FORMAT_GIF |
        FORMAT_BMP | FORMAT_NETPBM,
    "a JPEG, PNG, WebP, HEIC, AVIF, TIFF, GIF, BMP or Netpbm image",
};

static tensa_status decode_with_plugin(const char *feature, byte_span file,
                                       const tensa_image_options *options, stored_image *out) {
  const void *plugin = NULL;
  TENSA_TRY(options->plugins.load(options->plugins.context, feature, &plugin));
  image_decoder *const *decode = (image_decoder *const *)plugin;
  return (*decode)(file, options, out);
}

static tensa_status decode_stored(byte_span file, tensa_image_options options, stored_image *out) {
  media_format format;
  TENSA_TRY(expect_format(file, &image_formats, &format));
  if (options.has_background && format != FORMAT_JPEG) options.mode = TENSA_RGBA;
  switch (format) {
    case FORMAT_JPEG: return decode_jpeg(file, &options, out);
    case FORMAT_PNG: return decode_png(file, &options, out);
    case FORMAT_WEBP: return decode_webp(file, &options, out);
    case FORMAT_BMP: return decode_bmp(file, &options, out);
    case FORMAT_NETPBM: return decode_netpbm(file, &options, out);
    case FORMAT_AVIF: return decode_with_plugin("avif_file", file, &options, out);
    case FORMAT_GIF: return decode_with_plugin("gif_file", file, &options, out);
    case FORMAT_TIFF: return decode_with_plugin("tiff_file", file, &options, out);
    default: return decode_with_plugin("heif_file", file, &options, out);
  }
}

static tensa_status finish(stored_image *image, const tensa_image_options *options,
                           tensa_tensor *out) {
  TENSA_TRY(convert_pixels(&image->pixels, options));
  if (options->upright) turn_upright(&image->pixels, image->orientation);
  TENSA_SCOPED tensa_tensor packed = {0};
  if (!options->chooser.narrow) TENSA_TRY(tensa_contiguous(&image->pixels, &packed));
  tensa_share(packed.storage ? &packed : &image->pixels, out);
  return TENSA_OK;
}

tensa_status tensa_image_decode(const void *bytes, size_t size, const tensa_image_options *options,
                                tensa_tensor *out) {
  stored_image image = {0};
  tensa_status status = decode_stored((byte_span){bytes, size}, *options, &image);
  if (status == TENSA_OK) status = finish(&image, options, out);
  tensa_release(&image.pixels);
  return status;
}

tensa_status tensa_image_load(const char *path, const tensa_image_options *options,
                              tensa_tensor *out) {
  media_file file;
  byte_span whole = {0};
  tensa_status status = open_media_file(path, &image_formats, &file);
  if (status == TENSA_OK) status = media_read_whole(&file, &whole);
  if (status == TENSA_OK && !file.error)
    status = tensa_image_decode(whole.data, whole.size, options, out);
  return close_media_file(&file, path, status);
}
