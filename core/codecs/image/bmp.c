// BMP: a header, a palette and rows of raw pixels or of runs. FFmpeg widens 16-bit colours
// differently from Pillow, and does not report missing runs.
#include "base/integers.h"
#include "codecs/image/codec.h"

enum { RAW, RUNS_OF_8_BITS, RUNS_OF_4_BITS, MASKED, MASKED_WITH_ALPHA = 6 };
enum { INFO_AT = 14, MASKS_AT = 54, OS2_INFO_SIZE = 12, WINDOWS_INFO_SIZE = 40 };

typedef struct {
  int64_t width, height;
  bool is_top_down;
  int depth, encoding;
  uint32_t masks[4];       // red, green, blue, alpha
  uint8_t palette[256][3]; // as RGB
  byte_span pixels;
} bitmap;

static uint32_t field(byte_span file, size_t at, size_t width) {
  return (uint32_t)unsigned_at(file, at, width, false);
}

static void read_masks(byte_span file, size_t info_size, bitmap *out) {
  bool has_alpha = info_size >= WINDOWS_INFO_SIZE + 16 || out->encoding == MASKED_WITH_ALPHA;
  for (size_t c = 0; out->encoding >= MASKED && c < 3U + has_alpha; c++)
    out->masks[c] = field(file, MASKS_AT + 4 * c, 4);
  if (out->masks[0] | out->masks[1] | out->masks[2]) return;
  int bits = out->depth == 16 ? 5 : 8;
  for (int c = 0; c < 3; c++) out->masks[c] = ((1U << bits) - 1) << (2 - c) * bits;
  if (out->encoding >= MASKED && out->depth == 32) out->masks[3] = 0xff000000;
}

static void read_palette(byte_span file, size_t info_size, bitmap *out) {
  size_t entry_size = info_size == OS2_INFO_SIZE ? 3 : 4, at = INFO_AT + info_size;
  size_t count = info_size >= WINDOWS_INFO_SIZE ? field(file, 46, 4) : 0;
  if (count == 0) count = out->depth <= 8 ? 1U << out->depth : 0;
  for (size_t entry = 0; entry < count && entry < 256; entry++)
    for (size_t c = 0; c < 3; c++)
      out->palette[entry][c] = (uint8_t)field(file, at + entry * entry_size + 2 - c, 1);
  size_t pixels_at = field(file, 10, 4); // some writers leave it 0, or forget the palette in it
  if (pixels_at <= at) pixels_at = at + (out->depth <= 8 ? count * entry_size : 0);
  out->pixels = bytes_after(file, pixels_at);
}

static tensa_status read_header(byte_span file, bitmap *out) {
  size_t info_size = field(file, INFO_AT, 4);
  bool is_os2 = info_size == OS2_INFO_SIZE;
  if (info_size < OS2_INFO_SIZE || INFO_AT + info_size > file.size)
    return BAD_FILE("the BMP's header is truncated or corrupt");
  int64_t height = (int32_t)(is_os2 ? field(file, 20, 2) : field(file, 22, 4));
  *out = (bitmap){
      .width = (int32_t)field(file, 18, is_os2 ? 2 : 4),
      .height = magnitude(height),
      .is_top_down = height < 0,
      .depth = (int)field(file, is_os2 ? 24 : 28, 2),
      .encoding = info_size >= WINDOWS_INFO_SIZE ? (int)field(file, 30, 2) : RAW,
  };
  bool has_palette = out->depth <= 8 && __builtin_popcount((unsigned)out->depth) == 1;
  bool has_masks = out->depth == 16 || out->depth == 24 || out->depth == 32;
  bool is_masked = out->encoding == MASKED || out->encoding == MASKED_WITH_ALPHA;
  if (!(has_palette && out->encoding < MASKED) &&
      !(has_masks && (is_masked || out->encoding == RAW)))
    return BAD_FILE("the BMP is corrupt or of an unsupported kind: %d bits, compression %d",
                    out->depth, out->encoding);
  if (has_masks) read_masks(file, info_size, out);
  read_palette(file, info_size, out);
  return TENSA_OK;
}

static uint8_t *row_of(const bitmap *source, const tensa_tensor *pixels, int64_t stored_row) {
  return pixel_row(pixels, source->is_top_down ? stored_row : source->height - 1 - stored_row);
}

static void unpack_row(const bitmap *source, const uint8_t *from, int64_t channels, uint8_t *to) {
  for (int64_t x = 0; source->depth <= 8 && x < source->width; x++)
    memcpy(to + 3 * x, source->palette[packed_sample(from, x, source->depth)], 3);
  size_t size = (size_t)source->depth / 8;
  for (int c = 0; source->depth > 8 && c < channels; c++) {
    uint32_t mask = source->masks[c];
    int shift = mask ? __builtin_ctz(mask) : 0;
    bool is_byte = mask >> shift == UINT8_MAX && shift % 8 == 0 && shift < source->depth;
    for (int64_t x = 0; x < source->width; x++) {
      byte_span pixel = {from + (size_t)x * size, size};
      to[x * channels + c] =
          is_byte
              ? pixel.data[shift / 8]
              : (uint8_t)((uint64_t)(field(pixel, 0, size) & mask) * UINT8_MAX / (mask ? mask : 1));
    }
  }
}

static tensa_status read_rows(const bitmap *source, const tensa_image_options *options,
                              const tensa_tensor *pixels) {
  int64_t row_size = divide_up(source->width * source->depth, 8);
  byte_span rest = source->pixels;
  for (int64_t y = 0; y < source->height; y++) {
    if (rest.size < (size_t)row_size) return report_truncated("BMP", options);
    unpack_row(source, rest.data, pixels->shape.size[2], row_of(source, pixels, y));
    rest = bytes_after(rest, (size_t)round_up_to(row_size, 4));
  }
  return TENSA_OK;
}

// Two bytes are a count and the indices to repeat, or a zero and a command. Pixels that a command
// passes over have the palette's first colour.
static tensa_status read_runs(const bitmap *source, const tensa_image_options *options,
                              const tensa_tensor *pixels) {
  enum { END_OF_ROW, END_OF_IMAGE, MOVE }; // any other command is a count of raw indices
  uint8_t *all = tensa_host_data(pixels);
  for (int64_t at = 0; at < source->height * source->width; at++)
    memcpy(all + 3 * at, source->palette[0], 3);
  int depth = source->encoding == RUNS_OF_4_BITS ? 4 : 8;
  byte_span rest = source->pixels;
  for (int64_t x = 0, y = 0; y + (x >= source->width) < source->height;) {
    int64_t count = field(rest, 0, 1), command = count > 0 ? -1 : (int64_t)field(rest, 1, 1);
    bool is_raw = command > MOVE;
    if (is_raw) count = command;
    size_t size = 2 + (size_t)(is_raw ? divide_up(count * depth, 8) : command == MOVE ? 2 : 0);
    if (rest.size < size) return report_truncated("BMP", options);
    if (command == END_OF_IMAGE) break;
    if (command == END_OF_ROW) x = 0, y++;
    if (command == MOVE) x += rest.data[2], y += rest.data[3];
    for (int64_t at = 0; at < count && x < source->width; at++, x++) {
      uint32_t index = is_raw ? packed_sample(rest.data + 2, at, depth)
                              : packed_sample(rest.data + 1, at % (8 / depth), depth);
      memcpy(row_of(source, pixels, y) + 3 * x, source->palette[index], 3);
    }
    rest = bytes_after(rest, size + size % 2);
  }
  return TENSA_OK;
}

tensa_status decode_bmp(byte_span file, const tensa_image_options *options, stored_image *out) {
  bitmap source;
  TENSA_TRY(read_header(file, &source));
  TENSA_TRY(check_pixel_limit(source.height, source.width, options));
  bool has_runs = source.encoding == RUNS_OF_8_BITS || source.encoding == RUNS_OF_4_BITS;
  if (!has_runs && (size_t)(source.width * source.depth / 8) > file.size / (size_t)source.height)
    TENSA_TRY(report_truncated("BMP", options));
  TENSA_TRY(allocate_pixels(source.height, source.width, source.masks[3] ? 4 : 3, TENSA_UINT8,
                            options, &out->pixels));
  return (has_runs ? read_runs : read_rows)(&source, options, &out->pixels);
}
