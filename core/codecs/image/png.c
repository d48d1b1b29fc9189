// PNG through libpng. Gamma, colour profiles and backgrounds are ignored, as in Pillow.
#include <stdlib.h>

#include "codecs/image/codec.h"
#include "codecs/image/orientation.h"
#include "codecs/image/png_input.h"

enum { BEST_DEFLATE_RATIO = 1032 };

typedef struct {
  png_input input;
  bool has_started;
  int64_t rows_left;   // in all passes
  bool has_bad_crc;    // in a chunk of pixels
  bool has_bad_stream; // which libpng may notice only after the last row
} png_reading;

// libpng reports a failed allocation like a damaged file, or skips the chunk that needed it.
static png_voidp allocate(png_structp png, png_alloc_size_t size) {
  void *memory = malloc(size);
  if (!memory) *(bool *)png_get_mem_ptr(png) = true;
  return memory;
}

static void deallocate(png_structp png, png_voidp memory) {
  (void)png;
  free(memory);
}

static void fail_decoding(png_structp png, const char *message) {
  tensa_set_error("cannot decode the PNG: %s", message);
  png_longjmp(png, 1);
}

// A bad CRC fails the few chunks that say what the pixels mean. The pixels have a second checksum.
static void judge_warning(png_structp png, const char *message) {
  png_reading *reading = png_get_error_ptr(png);
  if (!reading) return;
  if (strcmp(message, "IHDR: CRC error") == 0 || strcmp(message, "PLTE: CRC error") == 0 ||
      strcmp(message, "tRNS: CRC error") == 0)
    fail_decoding(png, message);
  if (strcmp(message, "IDAT: CRC error") == 0)
    reading->has_bad_crc = true;
  else if (strncmp(message, "IDAT: ", strlen("IDAT: ")) == 0)
    reading->has_bad_stream = true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): libpng's signature
static void count_row(png_structp png, png_row_infop layout, png_bytep row) {
  (void)layout, (void)row;
  ((png_reading *)png_get_error_ptr(png))->rows_left--;
}

static int64_t stored_rows(uint32_t height, uint32_t width, int passes) {
  int64_t count = 0;
  for (int pass = 0; pass < passes; pass++)
    if (PNG_PASS_COLS(width, pass) > 0) count += PNG_PASS_ROWS(height, pass);
  return passes == 1 ? height : count;
}

static char *find_text(png_structp png, png_infop info, const char *key) {
  png_textp texts = NULL;
  for (int at = png_get_text(png, info, &texts, NULL) - 1; at >= 0; at--)
    if (strcmp(texts[at].key, key) == 0) return texts[at].text;
  return NULL;
}

// ImageMagick and GIMP keep EXIF as text: three lines of heading, then hexadecimal. Decodes that
// in place.
static byte_span decode_raw_profile(char *text) {
  uint8_t *bytes = (uint8_t *)text;
  size_t size = 0;
  int lines = 0;
  for (; text[0] && text[1]; text++) {
    if (*text == '\n') lines++;
    if (*text == '\n' || lines < 3) continue;
    bytes[size++] = (uint8_t)strtol((char[]){text[0], text[1], '\0'}, NULL, 16);
    text++;
  }
  return (byte_span){bytes, size};
}

static tensa_status find_orientation(png_structp png, png_infop info, int *out) {
  byte_span exif = {0};
  png_unknown_chunkp kept = NULL;
  char *profile = find_text(png, info, EXIF_KEY);
  if (png_get_unknown_chunks(png, info, &kept) > 0)
    exif = (byte_span){kept->data, kept->size};
  else if (profile)
    exif = decode_raw_profile(profile);
  const char *xmp = find_text(png, info, XMP_KEY);
  return read_orientation(exif, (byte_span){(const uint8_t *)xmp, xmp ? strlen(xmp) : 0}, out);
}

static tensa_status check_claimed_size(png_structp png, png_infop info, size_t file_size) {
  uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
  if (png_get_rowbytes(png, info) <= file_size * BEST_DEFLATE_RATIO / height) return TENSA_OK;
  return BAD_FILE("the PNG is truncated or corrupt: %zu bytes cannot hold %u x %u pixels",
                  file_size, width, height);
}

static tensa_status prepare_pixels(png_structp png, png_infop info,
                                   const tensa_image_options *options, tensa_tensor *out) {
  bool has_color = png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR;
  int channels = has_color ? color_channels(options) : (int)options->mode;
  tensa_dtype dtype = png_get_bit_depth(png, info) == 16 ? options->dtype : TENSA_UINT8;
  png_set_expand(png); // palettes, small depths and tRNS
  if (channels > 1) png_set_gray_to_rgb(png);
  if (channels == 4)
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
  else
    png_set_strip_alpha(png);
  if (dtype == TENSA_UINT16)
    png_set_swap(png);
  else
    png_set_strip_16(png);
  return allocate_pixels(png_get_image_height(png, info), png_get_image_width(png, info), channels,
                         dtype, options, out);
}

static tensa_status read_png(png_structp png, png_infop info, png_reading *reading,
                             const tensa_image_options *options, tensa_tensor *out) {
  if (setjmp(png_jmpbuf(png))) return TENSA_FILE_ERROR;
  size_t file_size = reading->input.rest.size;
  attach_png_input(png, &reading->input, options->upright);
  png_set_crc_action(png, PNG_CRC_WARN_USE, PNG_CRC_WARN_DISCARD);
  png_set_option(png, PNG_MAXIMUM_INFLATE_WINDOW, PNG_OPTION_ON); // some writers understate it
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);     // max_pixels takes their place
  // Photoshop's XMP can pass libpng's usual limit for one chunk.
  png_set_chunk_malloc_max(png, png_get_chunk_malloc_max(png) + file_size);
  png_read_info(png, info);
  if (!options->truncated) TENSA_TRY(check_claimed_size(png, info, file_size));
  TENSA_TRY(prepare_pixels(png, info, options, out));
  int passes = png_set_interlace_handling(png);
  png_set_read_user_transform_fn(png, count_row);
  png_read_update_info(png, info);
  reading->rows_left =
      stored_rows((uint32_t)out->shape.size[0], (uint32_t)out->shape.size[1], passes);
  reading->has_started = true;
  for (int pass = 0; pass < passes; pass++)
    for (int64_t row = 0; row < out->shape.size[0]; row++)
      png_read_row(png, pixel_row(out, row), NULL);
  png_read_end(png, info);
  return TENSA_OK;
}

// Once every row is there, it does not matter how the file ends.
static tensa_status judge_outcome(tensa_status status, const png_reading *reading,
                                  const tensa_image_options *options) {
  if (!reading->has_started)
    return reading->input.has_ended ? BAD_FILE("the PNG is truncated") : status;
  if (options->truncated) return TENSA_OK;
  if (reading->rows_left > 0)
    return reading->input.has_ended ? report_truncated("PNG", options) : status;
  if (reading->has_bad_crc && reading->has_bad_stream)
    return BAD_FILE("cannot decode the PNG: its pixels fail their checksums");
  return TENSA_OK;
}

tensa_status decode_png(byte_span file, const tensa_image_options *options, stored_image *out) {
  png_reading reading = {.input = {.rest = file}};
  bool lacks_memory = false;
  png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &reading, fail_decoding,
                                             judge_warning, &lacks_memory, allocate, deallocate);
  png_infop info = png_create_info_struct(png);
  tensa_status status =
      info ? read_png(png, info, &reading, options, &out->pixels) : OUT_OF_MEMORY();
  status = judge_outcome(status, &reading, options);
  if (status == TENSA_OK) status = find_orientation(png, info, &out->orientation);
  png_destroy_read_struct(&png, &info, NULL);
  return lacks_memory ? OUT_OF_MEMORY() : status;
}

static void fail_encoding(png_structp png, const char *message) {
  tensa_set_error("cannot encode the PNG: %s", message);
  png_longjmp(png, 1);
}

static tensa_status write_png(png_structp png, png_infop info, const tensa_tensor *pixels,
                              FILE *stream) {
  static const int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                    PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  if (setjmp(png_jmpbuf(png))) return TENSA_FILE_ERROR;
  const int64_t *size = pixels->shape.size;
  png_init_io(png, stream);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_IHDR(png, info, (uint32_t)size[1], (uint32_t)size[0],
               8 * tensa_dtypes[pixels->dtype].size, color_types[size[2] - 1], PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  png_set_swap(png);
  for (int64_t row = 0; row < size[0]; row++) png_write_row(png, pixel_row(pixels, row));
  png_write_end(png, NULL);
  return TENSA_OK;
}

tensa_status encode_png(const tensa_tensor *pixels, FILE *stream) {
  bool lacks_memory = false;
  png_structp png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, NULL, fail_encoding,
                                              judge_warning, &lacks_memory, allocate, deallocate);
  png_infop info = png_create_info_struct(png);
  tensa_status status = info ? write_png(png, info, pixels, stream) : OUT_OF_MEMORY();
  png_destroy_write_struct(&png, &info);
  return lacks_memory || ferror(stream) ? OUT_OF_MEMORY() : status;
}
