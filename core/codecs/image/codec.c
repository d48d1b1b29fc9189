#include "codecs/image/codec.h"

#include <inttypes.h>

tensa_status check_pixel_limit(int64_t height, int64_t width, const tensa_image_options *options) {
  if (height * width > options->max_pixels)
    return BAD_FILE("the image has %" PRId64 " x %" PRId64 " pixels, more than the limit of "
                    "%" PRId64 "; the option max_pixels raises it",
                    width, height, options->max_pixels);
  return TENSA_OK;
}

tensa_status allocate_pixels(int64_t height, int64_t width, int channels, tensa_dtype dtype,
                             const tensa_image_options *options, tensa_tensor *out) {
  TENSA_TRY(check_pixel_limit(height, width, options));
  return tensa_empty(&(tensa_shape){3, {height, width, channels}}, dtype, tensa_cpu(), out);
}
