// PNG through libpng. Gamma, colour profiles and backgrounds are ignored, as in Pillow.
#include <png.h>
#include <stdlib.h>

#include "codecs/image/codec.h"
#include "codecs/image/orientation.h"

#define EXIF_KEY "Raw profile type exif"
#define XMP_KEY "XML:com.adobe.xmp"

enum { BEST_DEFLATE_RATIO = 1032, CHUNK_HEADER_SIZE = 8, MOST_TEXTS = 8 };

typedef struct {
  byte_span rest;
  int texts_left;
} png_input;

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

// Warnings are about chunks that libpng then skips. Of those, only tRNS would change a pixel.
static void judge_warning(png_structp png, const char *message) {
  if (strcmp(message, "tRNS: CRC error") == 0) fail_decoding(png, message);
}

// libpng would inflate and keep every text, so it is shown only a few that can hold an orientation.
static void choose_text(png_structp png, png_input *input) {
  byte_span type = bytes_after(input->rest, 4), text = bytes_after(input->rest, CHUNK_HEADER_SIZE);
  if (!HAS_AT(type, 0, "tEXt") && !HAS_AT(type, 0, "zTXt") && !HAS_AT(type, 0, "iTXt")) return;
  bool is_wanted =
      input->texts_left > 0 && (HAS_AT(text, 0, EXIF_KEY "\0") || HAS_AT(text, 0, XMP_KEY "\0"));
  input->texts_left -= is_wanted;
  png_set_keep_unknown_chunks(png, is_wanted ? PNG_HANDLE_CHUNK_AS_DEFAULT : PNG_HANDLE_CHUNK_NEVER,
                              (png_const_bytep) "tEXt\0zTXt\0iTXt", 3);
}

static void take_bytes(png_structp png, png_bytep to, size_t count) {
  png_input *input = png_get_io_ptr(png);
  // libpng allocates and clears a text chunk's stated length before it reads any of it.
  bool is_chunk_header = png_get_io_state(png) & PNG_IO_CHUNK_HDR;
  if (count + (is_chunk_header ? unsigned_at(input->rest, 0, 4, true) : 0) > input->rest.size) {
    tensa_set_error("the PNG is truncated");
    png_longjmp(png, 1);
  }
  if (is_chunk_header) choose_text(png, input);
  memcpy(to, input->rest.data, count);
  input->rest = bytes_after(input->rest, count);
}

// Skips every ancillary chunk but tRNS and those that can hold an orientation. eXIf is kept raw,
// because libpng drops one that starts with JPEG's prefix.
static void choose_chunks(png_structp png, bool wants_orientation) {
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  if (wants_orientation)
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "eXIf", 1);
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

static tensa_status read_png(png_structp png, png_infop info, png_input *input,
                             const tensa_image_options *options, stored_image *out) {
  if (setjmp(png_jmpbuf(png))) return TENSA_FILE_ERROR;
  size_t file_size = input->rest.size;
  png_set_read_fn(png, input, take_bytes);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // max_pixels takes their place
  // Photoshop's XMP can pass libpng's usual limit for one chunk.
  png_set_chunk_malloc_max(png, png_get_chunk_malloc_max(png) + file_size);
  choose_chunks(png, options->upright);
  png_read_info(png, info);
  TENSA_TRY(check_claimed_size(png, info, file_size));
  TENSA_TRY(prepare_pixels(png, info, options, &out->pixels));
  int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  for (int pass = 0; pass < passes; pass++)
    for (int64_t row = 0; row < out->pixels.shape.size[0]; row++)
      png_read_row(png, pixel_row(&out->pixels, row), NULL);
  png_read_end(png, info);
  return find_orientation(png, info, &out->orientation);
}

tensa_status decode_png(byte_span file, const tensa_image_options *options, stored_image *out) {
  png_input input = {file, options->upright ? MOST_TEXTS : 0};
  bool lacks_memory = false;
  png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, NULL, fail_decoding,
                                             judge_warning, &lacks_memory, allocate, deallocate);
  png_infop info = png_create_info_struct(png);
  tensa_status status = info ? read_png(png, info, &input, options, out) : OUT_OF_MEMORY();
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
