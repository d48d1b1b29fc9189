// From any view of an image to a PNG or JPEG, in memory or in a file.
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "codecs/image/codec.h"
#include "io/atomic_file.h"
#include "io/media_file.h"
#include "tensa/copy.h"
#include "tensa/view.h"

enum { LONGEST_JPEG_SIDE = 65500, LONGEST_PNG_SIDE = INT32_MAX };

static tensa_status format_of_path(const char *path, tensa_image_format *out) {
  const char *dot = strrchr(path, '.'), *extension = dot ? dot + 1 : "";
  *out = strcasecmp(extension, "png") == 0 ? TENSA_PNG : TENSA_JPEG;
  if (*out == TENSA_PNG || strcasecmp(extension, "jpg") == 0 || strcasecmp(extension, "jpeg") == 0)
    return TENSA_OK;
  return TENSA_REJECT("the name must end in .png, .jpg or .jpeg");
}

static tensa_status check_image(const tensa_tensor *image, tensa_image_format format) {
  const tensa_shape *shape = &image->shape;
  int64_t channels = shape->ndim == 3 ? shape->size[2] : 1;
  if (shape->ndim < 2 || shape->ndim > 3 || channels < 1 || channels > 4)
    return TENSA_REJECT("the image must be {height, width} or {height, width, 1 to 4 channels}, "
                        "got %s",
                        tensa_shape_text(shape).text);
  bool is_jpeg = format == TENSA_JPEG;
  const char *name = is_jpeg ? "JPEG" : "PNG";
  int longest = is_jpeg ? LONGEST_JPEG_SIDE : LONGEST_PNG_SIDE;
  if (tensa_element_count(shape) == 0 || shape->size[0] > longest || shape->size[1] > longest)
    return TENSA_REJECT("a %s has 1 to %d rows and columns, got %s", name, longest,
                        tensa_shape_text(shape).text);
  if (image->dtype != TENSA_UINT8 && (is_jpeg || image->dtype != TENSA_UINT16))
    return TENSA_REJECT("a %s holds %s, got %s; scale and cast the image first", name,
                        is_jpeg ? "uint8" : "uint8 or uint16", tensa_dtypes[image->dtype].name);
  if (is_jpeg && channels % 2 == 0)
    return TENSA_REJECT("a JPEG has no alpha channel, got %s; drop it or save a PNG",
                        tensa_shape_text(shape).text);
  return TENSA_OK;
}

static tensa_status encode_pixels(const tensa_tensor *pixels, tensa_image_format format,
                                  int quality, tensa_tensor *out) {
  char *bytes = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&bytes, &size);
  if (!stream) return OUT_OF_MEMORY();
  tensa_status status =
      format == TENSA_PNG ? encode_png(pixels, stream) : encode_jpeg(pixels, quality, stream);
  if (fclose(stream) != 0 || !bytes) status = OUT_OF_MEMORY();
  if (status == TENSA_OK)
    status = tensa_empty(&(tensa_shape){1, {(int64_t)size}}, TENSA_UINT8, tensa_cpu(), out);
  if (status == TENSA_OK) memcpy(tensa_host_data(out), bytes, size);
  free(bytes);
  return status;
}

tensa_status tensa_image_encode(const tensa_tensor *image, tensa_image_format format,
                                int64_t quality, tensa_tensor *out) {
  if (quality < 1 || quality > 100)
    return TENSA_REJECT("quality must be from 1 to 100, got %" PRId64, quality);
  TENSA_TRY(check_image(image, format));
  TENSA_SCOPED tensa_tensor on_host = {0};
  TENSA_SCOPED tensa_tensor pixels = {0};
  TENSA_TRY(tensa_to_device(image, tensa_cpu(), &on_host));
  if (on_host.shape.ndim == 2) TENSA_TRY(tensa_expand_dims(&on_host, -1, TENSA_FROM_ZERO));
  TENSA_TRY(tensa_contiguous(&on_host, &pixels));
  return encode_pixels(&pixels, format, (int)quality, out);
}

static tensa_status save(const char *path, const tensa_tensor *image, int64_t quality) {
  tensa_image_format format;
  TENSA_SCOPED tensa_tensor bytes = {0};
  TENSA_TRY(format_of_path(path, &format));
  TENSA_TRY(tensa_image_encode(image, format, quality, &bytes));
  atomic_file file;
  tensa_status status = atomic_file_open(&file, path);
  if (status == TENSA_OK)
    status = atomic_file_write(&file, tensa_host_data(&bytes), (size_t)bytes.shape.size[0]);
  if (status == TENSA_OK) status = atomic_file_commit(&file);
  atomic_file_close(&file);
  return status;
}

tensa_status tensa_image_save(const char *path, const tensa_tensor *image, int64_t quality) {
  return with_path(path, save(path, image, quality));
}
