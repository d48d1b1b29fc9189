// A TIFF's first page, through libtiff. Its own conversion to RGBA serves only for YCbCr and the
// like, since it multiplies by alpha and rounds differently from Pillow.
#include <errno.h>
#include <stdlib.h>
#include <tiffio.h>

#include "base/integers.h"
#include "codecs/image/tiff_samples.h"
#include "io/media_file.h"
#include "io/printable.h"

typedef struct {
  media_file file;
  TIFF *tiff;
  char complaint[PRINTABLE_CAPACITY]; // the latest
  const tensa_image_options *options;
  uint32_t width, height;
  uint16_t samples_per_pixel, planar;
  tiff_samples kind;
} tiff_reader;

static tmsize_t read_bytes(thandle_t file, void *to, tmsize_t count) {
  return media_read(file, to, count);
}

static toff_t seek(thandle_t file, toff_t offset, int whence) {
  return (toff_t)media_seek(file, (int64_t)offset, whence);
}

static toff_t size_of(thandle_t file) { return (toff_t)((media_file *)file)->size; }

static int leave_open(thandle_t file) { return file ? 0 : -1; }

// Warnings have no reader, and are dropped.
__attribute__((format(printf, 4, 0))) static int
note_complaint(TIFF *tiff, void *context, const char *module, const char *format, va_list values) {
  (void)tiff, (void)module;
  tiff_reader *reader = context;
  if (reader) (void)vsnprintf(reader->complaint, sizeof reader->complaint, format, values);
  return 1;
}

static tensa_status undecodable(const tiff_reader *reader) {
  if (errno == ENOMEM) return OUT_OF_MEMORY(); // its only sign
  return BAD_FILE(
      "the TIFF is truncated, corrupt or of an unsupported kind: %s",
      printable_string(*reader->complaint ? reader->complaint : "pixels are missing").text);
}

static uint16_t short_tag(TIFF *tiff, uint32_t tag) {
  uint16_t value = 0;
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

// Leaves `colors` 0 for a colour space that libtiff has to convert.
static void describe_samples(tiff_reader *reader) {
  static const int colors[] = {
      [PHOTOMETRIC_MINISWHITE] = 1, [PHOTOMETRIC_MINISBLACK] = 1, [PHOTOMETRIC_RGB] = 3,
      [PHOTOMETRIC_PALETTE] = 1,    [PHOTOMETRIC_SEPARATED] = 4,
  };
  TIFF *tiff = reader->tiff;
  tiff_samples *kind = &reader->kind;
  reader->samples_per_pixel = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL);
  reader->planar = short_tag(tiff, TIFFTAG_PLANARCONFIG);
  kind->photometric = short_tag(tiff, TIFFTAG_PHOTOMETRIC);
  kind->format = short_tag(tiff, TIFFTAG_SAMPLEFORMAT);
  kind->depth = short_tag(tiff, TIFFTAG_BITSPERSAMPLE);
  if (kind->photometric == PHOTOMETRIC_YCBCR && reader->samples_per_pixel == 1)
    kind->photometric = PHOTOMETRIC_MINISBLACK;
  if (kind->photometric == PHOTOMETRIC_YCBCR && reader->planar == PLANARCONFIG_CONTIG &&
      short_tag(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
      TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
    kind->photometric = PHOTOMETRIC_RGB;
  if (kind->photometric == PHOTOMETRIC_PALETTE &&
      !TIFFGetField(tiff, TIFFTAG_COLORMAP, kind->palette, kind->palette + 1, kind->palette + 2))
    return;
  if (kind->photometric <= PHOTOMETRIC_SEPARATED) kind->colors = colors[kind->photometric];
  if (kind->colors > reader->samples_per_pixel) kind->colors = 0;
  uint16_t extra_count = 0, *extras = NULL;
  TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
  bool has_extra = extra_count > 0 && reader->samples_per_pixel > kind->colors;
  kind->has_alpha = has_extra && extras[0] != EXTRASAMPLE_UNSPECIFIED;
  kind->is_premultiplied = has_extra && extras[0] == EXTRASAMPLE_ASSOCALPHA;
}

// A strip or a tile, of all samples or of one plane.
typedef struct {
  uint8_t *bytes;
  int64_t size, row_size;
  uint32_t left, top, width, height;
  uint16_t plane;
} tiff_block;

static tensa_status read_block(tiff_reader *reader, const tiff_block *block,
                               const tensa_tensor *pixels) {
  TIFF *tiff = reader->tiff;
  int64_t rows = smaller(block->height, reader->height - block->top);
  int64_t columns = smaller(block->width, reader->width - block->left);
  uint32_t index = TIFFIsTiled(tiff)
                       ? TIFFComputeTile(tiff, block->left, block->top, 0, block->plane)
                       : TIFFComputeStrip(tiff, block->top, block->plane);
  tmsize_t size = 0; // libtiff would read a block that the file does not list from its header
  if (TIFFGetStrileOffset(tiff, index) > 0)
    size = (TIFFIsTiled(tiff) ? TIFFReadEncodedTile
                              : TIFFReadEncodedStrip)(tiff, index, block->bytes, block->size);
  if (size < rows * block->row_size)
    return reader->options->truncated && errno != ENOMEM ? TENSA_OK : undecodable(reader);
  bool is_planar = reader->planar == PLANARCONFIG_SEPARATE, is_wide = pixels->dtype == TENSA_UINT16;
  int64_t channels = pixels->shape.size[2], step = is_planar ? 1 : reader->samples_per_pixel;
  for (int64_t y = 0; y < rows; y++) {
    const uint8_t *from = block->bytes + y * block->row_size;
    uint8_t *to =
        pixel_row(pixels, block->top + y) + ((block->left * channels + block->plane) << is_wide);
    if (reader->kind.depth == 8 && step == channels) {
      memcpy(to, from, (size_t)(columns * channels));
      continue;
    }
    for (int64_t c = 0; c < (is_planar ? 1 : channels); c++)
      TENSA_TRY(read_tiff_samples(&reader->kind, from, c, step, columns, to + (c << is_wide),
                                  channels, is_wide));
  }
  return TENSA_OK;
}

static tensa_status read_blocks(tiff_reader *reader, tiff_block block, const tensa_tensor *pixels) {
  int64_t planes = reader->planar == PLANARCONFIG_SEPARATE ? pixels->shape.size[2] : 1;
  for (; block.plane < planes; block.plane++) {
    for (int64_t top = 0; top < reader->height; top += block.height) {
      for (int64_t left = 0; left < reader->width; left += block.width) {
        block.top = (uint32_t)top, block.left = (uint32_t)left;
        TENSA_TRY(read_block(reader, &block, pixels));
      }
    }
  }
  return TENSA_OK;
}

static tensa_status measure_block(const tiff_reader *reader, tiff_block *out) {
  TIFF *tiff = reader->tiff;
  *out = (tiff_block){.width = reader->width};
  if (TIFFIsTiled(tiff)) {
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &out->width);
    TIFFGetField(tiff, TIFFTAG_TILELENGTH, &out->height);
    out->size = TIFFTileSize(tiff), out->row_size = TIFFTileRowSize(tiff);
  } else {
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &out->height);
    out->size = TIFFStripSize(tiff), out->row_size = TIFFScanlineSize(tiff);
  }
  if (out->size <= 0 || out->row_size <= 0 || out->height == 0) return undecodable(reader);
  // A tile may be larger than its image, and a pixel may have thousands of samples.
  enum { USUAL_BLOCK_SIZE = 1 << 26, LARGEST_PIXEL_SIZE = 64 };
  if ((out->size - USUAL_BLOCK_SIZE) / LARGEST_PIXEL_SIZE > (int64_t)reader->width * reader->height)
    return BAD_FILE("the TIFF is corrupt: a strip or tile is far larger than the image");
  return TENSA_OK;
}

static tensa_status read_samples(tiff_reader *reader, tiff_block block, tensa_tensor *out) {
  const tiff_samples *kind = &reader->kind;
  TENSA_TRY(check_tiff_samples(kind));
  TENSA_TRY(allocate_pixels(reader->height, reader->width, kind->colors + kind->has_alpha,
                            kind->depth > 8 ? reader->options->dtype : TENSA_UINT8, reader->options,
                            out));
  block.bytes = calloc((size_t)block.size, 1);
  if (!block.bytes) return OUT_OF_MEMORY();
  tensa_status status = read_blocks(reader, block, out);
  free(block.bytes);
  TENSA_TRY(status);
  return interpret_tiff_samples(kind, out);
}

// Asking for the file's own orientation leaves the rows as they are stored.
static tensa_status read_converted(tiff_reader *reader, int orientation, tensa_tensor *out) {
  TENSA_TRY(allocate_pixels(reader->height, reader->width, 4, TENSA_UINT8, reader->options, out));
  bool is_read =
      TIFFReadRGBAImageOriented(reader->tiff, reader->width, reader->height, tensa_host_data(out),
                                orientation, !reader->options->truncated);
  return is_read ? TENSA_OK : undecodable(reader);
}

static tensa_status read_tiff(tiff_reader *reader, stored_image *out) {
  uint32_t purpose = 0;
  uint16_t other_images = 0;
  const uint64_t *offsets = NULL;
  if (TIFFGetField(reader->tiff, TIFFTAG_SUBFILETYPE, &purpose) &&
      purpose & FILETYPE_REDUCEDIMAGE &&
      TIFFGetField(reader->tiff, TIFFTAG_SUBIFD, &other_images, &offsets))
    return BAD_FILE("the TIFF starts with a thumbnail, as camera raw files do; develop it first");
  TIFFGetField(reader->tiff, TIFFTAG_IMAGEWIDTH, &reader->width);
  TIFFGetField(reader->tiff, TIFFTAG_IMAGELENGTH, &reader->height);
  TENSA_TRY(check_pixel_limit(reader->height, reader->width, reader->options));
  out->orientation = short_tag(reader->tiff, TIFFTAG_ORIENTATION);
  describe_samples(reader);
  tiff_block block;
  TENSA_TRY(measure_block(reader, &block));
  return reader->kind.colors > 0 ? read_samples(reader, block, &out->pixels)
                                 : read_converted(reader, out->orientation, &out->pixels);
}

tensa_status decode_tiff(byte_span file, const tensa_image_options *options, stored_image *out) {
  tiff_reader reader = {media_in_memory(file.data, file.size), .options = options};
  TIFFOpenOptions *settings = TIFFOpenOptionsAlloc();
  if (!settings) return OUT_OF_MEMORY();
  TIFFOpenOptionsSetErrorHandlerExtR(settings, note_complaint, &reader);
  TIFFOpenOptionsSetWarningHandlerExtR(settings, note_complaint, NULL);
  errno = 0;
  reader.tiff = TIFFClientOpenExt("image", "rm", &reader.file, read_bytes, read_bytes, seek,
                                  leave_open, size_of, NULL, NULL, settings);
  TIFFOpenOptionsFree(settings);
  if (!reader.tiff) return undecodable(&reader);
  tensa_status status = read_tiff(&reader, out);
  TIFFClose(reader.tiff);
  return status;
}
