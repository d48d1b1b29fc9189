// JPEG through libjpeg-turbo, whose defaults (the accurate integer DCT, smooth chroma upsampling)
// are Pillow's.
#include "codecs/image/codec.h"

#include <jpeglib.h>
#include <setjmp.h>

#include <jerror.h> // its codes depend on the configuration that jpeglib.h brings

#include "base/integers.h"
#include "codecs/image/jpeg_markers.h"
#include "codecs/image/orientation.h"

// A scan of a few bytes can visit every block. Encoders write about ten; this is TurboJPEG's limit.
enum { MOST_SCANS = 500 };

// libjpeg reports a failure by calling a function that must not return.
typedef struct {
  struct jpeg_error_mgr manager;
  jmp_buf escape;
  tensa_status status;
  const tensa_image_options *options; // when decoding
  bool has_ended;                     // without an end marker
} failure_handler;

static tensa_status describe_failure(j_common_ptr codec) {
  char message[JMSG_LENGTH_MAX];
  int code = codec->err->msg_code;
  if (code == JERR_FILE_WRITE || code == JERR_OUT_OF_MEMORY) return OUT_OF_MEMORY();
  if (((failure_handler *)codec->err)->has_ended) return BAD_FILE("the JPEG is truncated");
  codec->err->format_message(codec, message);
  return BAD_FILE("cannot %s the JPEG: %s", codec->is_decompressor ? "decode" : "encode", message);
}

static void escape_with_failure(j_common_ptr codec) {
  failure_handler *handler = (failure_handler *)codec->err;
  handler->status = describe_failure(codec);
  longjmp(handler->escape, 1);
}

// After most of its warnings libjpeg makes pixels up. The exceptions are quirks of real cameras,
// and the end of the file: if it needs more bits after that, it warns again.
static void judge_message(j_common_ptr codec, int level) {
  failure_handler *handler = (failure_handler *)codec->err;
  int code = codec->err->msg_code;
  handler->has_ended |= code == JWRN_JPEG_EOF;
  bool is_harmless = level >= 0 || code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                     code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL ||
                     code == JWRN_BOGUS_PROGRESSION || code == JWRN_JPEG_EOF;
  if (is_harmless || (handler->options && handler->options->truncated)) return;
  handler->status =
      handler->has_ended ? report_truncated("JPEG", handler->options) : describe_failure(codec);
  longjmp(handler->escape, 1);
}

static struct jpeg_error_mgr *prepare_handler(failure_handler *handler) {
  jpeg_std_error(&handler->manager);
  handler->manager.error_exit = escape_with_failure;
  handler->manager.emit_message = judge_message;
  return &handler->manager;
}

// Huffman coding spends at least one bit on each block. Arithmetic coding has no such floor, and
// its decoder makes up whatever is missing, so it gets an allowance for flat images.
static tensa_status check_claimed_size(j_decompress_ptr jpeg, size_t file_size) {
  uint64_t blocks = 0, allowance = jpeg->arith_code ? 1 << 21 : 0;
  for (int at = 0; at < jpeg->num_components; at++)
    blocks += (uint64_t)jpeg->comp_info[at].width_in_blocks * jpeg->comp_info[at].height_in_blocks;
  if (blocks / 8 <= file_size + allowance / 8) return TENSA_OK;
  return BAD_FILE("the JPEG is truncated or corrupt: %zu bytes cannot hold %u x %u pixels",
                  file_size, jpeg->image_width, jpeg->image_height);
}

// An unfinished download may be filled with zeros, which would decode without complaint.
static byte_span without_filling(byte_span file) {
  enum { MOST_REAL_ZEROS = 16 };
  size_t zeros = 0;
  while (zeros < file.size && file.data[file.size - 1 - zeros] == 0) zeros++;
  return (byte_span){file.data, zeros > MOST_REAL_ZEROS ? file.size - zeros : file.size};
}

// For a file without an end marker, which may have been cut between two scans. Arithmetic decoding
// never notices that data is missing.
static bool has_every_scan(j_decompress_ptr jpeg) {
  for (int c = 0; c < jpeg->num_components; c++) {
    if (!jpeg->comp_info[c].quant_table) return false; // which a component gets at its first scan
    for (int at = 0; jpeg->progressive_mode && at < DCTSIZE2; at++)
      if (jpeg->coef_bits[c][at] != 0) return false;
  }
  return !jpeg->arith_code;
}

// Like Pillow, takes the inks to be stored inverted, which is how Adobe's programs write them.
static void inks_to_color(const uint8_t *inks, size_t width, int channels, uint8_t *color) {
  for (size_t x = 0; x < width; x++, inks += 4, color += channels) {
    int white = inks[3];
    for (int c = 0; c < 3; c++) color[c] = (uint8_t)(white - ((255 - inks[c]) * white + 127) / 255);
    if (channels == 4) color[3] = 255;
  }
}

static J_COLOR_SPACE space_of_channels(int64_t channels) {
  return channels == 1 ? JCS_GRAYSCALE : channels == 3 ? JCS_RGB : JCS_EXT_RGBA;
}

// Returns the column at which rows then start.
static JDIMENSION crop_columns(j_decompress_ptr jpeg, image_region region) {
  // Smooth upsampling takes a crop's edge for the image's, and a very narrow crop turns it off.
  enum { MARGIN = 2, NARROWEST = 2 * DCTSIZE };
  int64_t left = larger(region.left - MARGIN, 0);
  int64_t right = smaller(region.right + MARGIN, jpeg->output_width);
  if (right - left < NARROWEST || right - left == jpeg->output_width) return 0;
  JDIMENSION first = (JDIMENSION)left, count = (JDIMENSION)(right - left);
  jpeg_crop_scanline(jpeg, &first, &count);
  return first;
}

// Outside the region libjpeg still decodes the coefficients, and so finds any damage.
static void read_region(j_decompress_ptr jpeg, image_region region, const tensa_tensor *pixels) {
  int channels = (int)pixels->shape.size[2];
  int64_t left = crop_columns(jpeg, region), last_row = jpeg->output_height - 1;
  // A skip may go wrong if it starts within a row of blocks.
  int64_t bottom = round_up_to(region.bottom, (int64_t)jpeg->max_v_samp_factor * DCTSIZE);
  JSAMPARRAY inks =
      jpeg->out_color_space == JCS_CMYK
          ? jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1)
          : NULL;
  // A skip to the very end would decode nothing, so the last row is always read.
  if (region.top > 0) jpeg_skip_scanlines(jpeg, (JDIMENSION)smaller(region.top, last_row));
  while (jpeg->output_scanline <= last_row) {
    if (jpeg->output_scanline == bottom) jpeg_skip_scanlines(jpeg, (JDIMENSION)(last_row - bottom));
    JSAMPROW row = pixel_row(pixels, jpeg->output_scanline) + left * channels;
    jpeg_read_scanlines(jpeg, inks ? inks : &row, 1);
    if (inks) inks_to_color(inks[0], jpeg->output_width, channels, row);
  }
}

static tensa_status read_jpeg(j_decompress_ptr jpeg, byte_span file,
                              const tensa_image_options *options, stored_image *out) {
  failure_handler *handler = (failure_handler *)jpeg->err;
  if (setjmp(handler->escape)) return handler->status;
  jpeg_create_decompress(jpeg);
  jpeg_mem_src(jpeg, file.data, file.size);
  jpeg_read_header(jpeg, TRUE);
  TENSA_TRY(check_pixel_limit(jpeg->image_height, jpeg->image_width, options));
  if (!options->truncated) TENSA_TRY(check_claimed_size(jpeg, file.size));
  jpeg_markers markers =
      read_jpeg_markers(file, jpeg_has_multiple_scans(jpeg) ? MOST_SCANS + 1 : 1);
  if (markers.scans > MOST_SCANS) return BAD_FILE("the JPEG has more than %d scans", MOST_SCANS);
  if (options->upright) TENSA_TRY(read_orientation(markers.exif, markers.xmp, &out->orientation));

  // A colour file's own luma is not the gray that Pillow computes from clamped RGB.
  int channels = jpeg->num_components == 1 ? (int)options->mode : color_channels(options);
  if (jpeg->out_color_space != JCS_CMYK) jpeg->out_color_space = space_of_channels(channels);
  TENSA_TRY(allocate_pixels(jpeg->image_height, jpeg->image_width, channels, TENSA_UINT8, options,
                            &out->pixels));

  // A progressive file gains little from a region, and one that lacks scans is smoothed across it.
  image_region region = {0, 0, jpeg->image_height, jpeg->image_width};
  if (!jpeg->progressive_mode) TENSA_TRY(choose_region(out, options, &region));
  jpeg_start_decompress(jpeg);
  read_region(jpeg, region, &out->pixels);
  return handler->has_ended && !has_every_scan(jpeg) ? report_truncated("JPEG", options) : TENSA_OK;
}

tensa_status decode_jpeg(byte_span file, const tensa_image_options *options, stored_image *out) {
  failure_handler handler = {.options = options};
  struct jpeg_decompress_struct jpeg = {.err = prepare_handler(&handler)};
  tensa_status status = read_jpeg(&jpeg, without_filling(file), options, out);
  jpeg_destroy_decompress(&jpeg);
  return status;
}

static tensa_status write_jpeg(j_compress_ptr jpeg, const tensa_tensor *pixels, int quality,
                               FILE *stream) {
  failure_handler *handler = (failure_handler *)jpeg->err;
  if (setjmp(handler->escape)) return handler->status;
  jpeg_create_compress(jpeg);
  jpeg_stdio_dest(jpeg, stream);
  jpeg->image_height = (JDIMENSION)pixels->shape.size[0];
  jpeg->image_width = (JDIMENSION)pixels->shape.size[1];
  jpeg->input_components = (int)pixels->shape.size[2];
  jpeg->in_color_space = space_of_channels(pixels->shape.size[2]);
  jpeg_set_defaults(jpeg);
  jpeg_set_quality(jpeg, quality, TRUE);
  jpeg_start_compress(jpeg, TRUE);
  while (jpeg->next_scanline < jpeg->image_height) {
    JSAMPROW row = pixel_row(pixels, jpeg->next_scanline);
    jpeg_write_scanlines(jpeg, &row, 1);
  }
  jpeg_finish_compress(jpeg);
  return TENSA_OK;
}

tensa_status encode_jpeg(const tensa_tensor *pixels, int quality, FILE *stream) {
  failure_handler handler = {0};
  struct jpeg_compress_struct jpeg = {.err = prepare_handler(&handler)};
  tensa_status status = write_jpeg(&jpeg, pixels, quality, stream);
  jpeg_destroy_compress(&jpeg);
  return status;
}
