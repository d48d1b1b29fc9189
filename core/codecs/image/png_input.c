#include "codecs/image/png_input.h"

enum { TYPE_AT = 4, CHUNK_HEADER_SIZE = 8, MOST_TEXTS = 8, ANCILLARY_BIT = 0x20 };

// libpng would inflate and keep every text, so it is shown only a few that can hold an orientation.
static void choose_text(png_structp png, png_input *input, byte_span type) {
  if (!HAS_AT(type, 0, "tEXt") && !HAS_AT(type, 0, "zTXt") && !HAS_AT(type, 0, "iTXt")) return;
  bool is_wanted = input->texts_left > 0 &&
                   (HAS_AT(input->rest, 0, EXIF_KEY "\0") || HAS_AT(input->rest, 0, XMP_KEY "\0"));
  input->texts_left -= is_wanted;
  png_set_keep_unknown_chunks(png, is_wanted ? PNG_HANDLE_CHUNK_AS_DEFAULT : PNG_HANDLE_CHUNK_NEVER,
                              (png_const_bytep) "tEXt\0zTXt\0iTXt", 3);
}

static void end_early(png_structp png, png_input *input) {
  input->has_ended = true;
  png_error(png, "it is truncated");
}

static void adjust_chunk(png_structp png, png_input *input, png_bytep header) {
  byte_span type = {header + TYPE_AT, 4};
  bool has_pixels = HAS_AT(type, 0, "IDAT");
  // Of a cut chunk, pixels can still be used. For a text, libpng would allocate the stated length.
  if (png_get_uint_32(header) > input->rest.size) {
    if (!has_pixels) end_early(png, input);
    png_save_uint_32(header, (png_uint_32)input->rest.size);
  }
  // Pillow skips an unknown chunk even if it is marked as critical.
  if (!has_pixels && !HAS_AT(type, 0, "IHDR") && !HAS_AT(type, 0, "PLTE") &&
      !HAS_AT(type, 0, "IEND"))
    header[TYPE_AT] |= ANCILLARY_BIT;
  choose_text(png, input, type);
}

static void take_bytes(png_structp png, png_bytep to, size_t count) {
  png_input *input = png_get_io_ptr(png);
  if (count > input->rest.size) end_early(png, input);
  memcpy(to, input->rest.data, count);
  input->rest = bytes_after(input->rest, count);
  if (png_get_io_state(png) & PNG_IO_CHUNK_HDR && count == CHUNK_HEADER_SIZE)
    adjust_chunk(png, input, to);
}

void attach_png_input(png_structp png, png_input *input, bool wants_orientation) {
  png_set_read_fn(png, input, take_bytes);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  if (!wants_orientation) return;
  input->texts_left = MOST_TEXTS;
  // Kept raw, because libpng drops one that starts with JPEG's prefix.
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "eXIf", 1);
}
