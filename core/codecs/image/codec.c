#include "codecs/image/codec.h"

#include <inttypes.h>

tensa_status check_pixel_limit(int64_t height, int64_t width, const tensa_image_options *options) {
  if (height < 1 || width < 1)
    return BAD_FILE("the image is corrupt: it claims %" PRId64 " x %" PRId64 " pixels", width,
                    height);
  if (height > options->max_pixels / width)
    return BAD_FILE("the image has %" PRId64 " x %" PRId64 " pixels, more than the limit of "
                    "%" PRId64 "; the option max_pixels raises it",
                    width, height, options->max_pixels);
  return TENSA_OK;
}

tensa_status allocate_pixels(int64_t height, int64_t width, int channels, tensa_dtype dtype,
                             const tensa_image_options *options, tensa_tensor *out) {
  TENSA_TRY(check_pixel_limit(height, width, options));
  TENSA_TRY(tensa_empty(&(tensa_shape){3, {height, width, channels}}, dtype, tensa_cpu(), out));
  if (!options->truncated) return TENSA_OK;
  void *samples = tensa_host_data(out);
  int64_t count = height * width * channels;
  memset(samples, 0, (size_t)count * tensa_dtypes[dtype].size);
  for (int64_t alpha = channels - 1; channels % 2 == 0 && alpha < count; alpha += channels)
    set_sample(samples, alpha, dtype == TENSA_UINT16, UINT16_MAX);
  return TENSA_OK;
}

tensa_status report_truncated(const char *format, const tensa_image_options *options) {
  if (options->truncated) return TENSA_OK;
  return BAD_FILE("the %s is truncated; truncated = true gives the pixels that are there", format);
}
