// HEIC through libheif, which gives the primary image. Turning and cropping it are part of
// decoding, as they are in Python.
#include <libheif/heif.h>
#include <pthread.h>

#include "base/integers.h"
#include "codecs/image/codec.h"
#include "io/printable.h"

static tensa_status check_call(struct heif_error outcome) {
  if (outcome.code == heif_error_Ok) return TENSA_OK;
  if (outcome.code == heif_error_Memory_allocation_error &&
      outcome.subcode != heif_suberror_Security_limit_exceeded)
    return OUT_OF_MEMORY();
  return BAD_FILE("the HEIC is truncated, corrupt or of an unsupported kind: %s",
                  printable_string(outcome.message).text);
}

static void start_library(void) { heif_init(NULL); }

static tensa_status copy_pixels(const struct heif_image *image, int channels, bool is_wide,
                                const tensa_image_options *options, tensa_tensor *out) {
  int stride = 0, depth = heif_image_get_bits_per_pixel_range(image, heif_channel_interleaved);
  const uint8_t *rows = heif_image_get_plane_readonly(image, heif_channel_interleaved, &stride);
  int64_t height = heif_image_get_height(image, heif_channel_interleaved);
  int64_t width = heif_image_get_width(image, heif_channel_interleaved);
  if (!rows || depth < 8 || depth > 16) return BAD_FILE("the HEIC is corrupt");
  TENSA_TRY(
      allocate_pixels(height, width, channels, is_wide ? TENSA_UINT16 : TENSA_UINT8, options, out));
  uint32_t white = (1U << depth) - 1;
  for (int64_t y = 0; y < height; y++, rows += stride) {
    uint8_t *row = pixel_row(out, y);
    if (!is_wide) memcpy(row, rows, (size_t)(width * channels));
    for (int64_t at = 0; is_wide && at < width * channels; at++)
      set_sample(row, at, true, (get_sample(rows, at, true) * UINT16_MAX + white / 2) / white);
  }
  return TENSA_OK;
}

static tensa_status read_image(const struct heif_image_handle *handle,
                               const tensa_image_options *options, tensa_tensor *out) {
  static const enum heif_chroma layouts[2][2] = {
      {heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA},
      {heif_chroma_interleaved_RRGGBB_LE, heif_chroma_interleaved_RRGGBBAA_LE},
  };
  TENSA_TRY(check_pixel_limit(heif_image_handle_get_height(handle),
                              heif_image_handle_get_width(handle), options));
  bool is_wide = heif_image_handle_get_luma_bits_per_pixel(handle) > 8;
  bool has_alpha = heif_image_handle_has_alpha_channel(handle);
  struct heif_image *image = NULL;
  tensa_status status = check_call(
      heif_decode_image(handle, &image, heif_colorspace_RGB, layouts[is_wide][has_alpha], NULL));
  if (status == TENSA_OK) status = copy_pixels(image, 3 + has_alpha, is_wide, options, out);
  if (image) heif_image_release(image);
  return status;
}

// A grid of tiles states its size a second time, and libheif allocates by that.
static void limit_grid(struct heif_context *context, const struct heif_image_handle *handle) {
  enum { USUAL_SIDE = 8192, LONGEST_SIDE = 32768 };
  int64_t side = larger(heif_image_handle_get_width(handle), heif_image_handle_get_height(handle));
  heif_context_set_maximum_image_size_limit(context, (int)smaller(side + USUAL_SIDE, LONGEST_SIDE));
}

tensa_status decode_heif(byte_span file, const tensa_image_options *options, stored_image *out) {
  static pthread_once_t starting = PTHREAD_ONCE_INIT;
  pthread_once(&starting, start_library);
  struct heif_context *context = heif_context_alloc();
  heif_context_set_max_decoding_threads(context, 0);
  struct heif_image_handle *handle = NULL;
  tensa_status status =
      check_call(heif_context_read_from_memory_without_copy(context, file.data, file.size, NULL));
  if (status == TENSA_OK)
    status = check_call(heif_context_get_primary_image_handle(context, &handle));
  if (status == TENSA_OK) limit_grid(context, handle);
  if (status == TENSA_OK) status = read_image(handle, options, &out->pixels);
  if (handle) heif_image_handle_release(handle);
  heif_context_free(context);
  return status;
}
