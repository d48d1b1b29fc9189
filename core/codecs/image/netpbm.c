// PBM, PGM and PPM: a few numbers in text, and then the samples, raw or in text too. libnetpbm
// exits at a bad file, and FFmpeg scales samples differently from Pillow.
#include <math.h>

#include "codecs/image/codec.h"

enum { NO_NUMBER = -1 };

typedef struct {
  bool is_text, is_bitmap; // a bitmap has one bit a pixel, and 1 is black
  int channels, depth;     // the latter of a raw sample
  int64_t width, height, white;
} netpbm_header;

static void skip_comment(byte_span *text) {
  if (!HAS_AT(*text, 0, "#")) return;
  while (text->size > 0 && *text->data != '\n' && *text->data != '\r')
    *text = bytes_after(*text, 1);
}

static int64_t take_number(byte_span *text, int most_digits) {
  for (skip_comment(text); text->size > 0 && *text->data <= ' '; skip_comment(text))
    *text = bytes_after(*text, 1);
  int64_t number = 0;
  int digits = 0;
  for (; digits < most_digits && text->size > 0 && *text->data >= '0' && *text->data <= '9';
       digits++) {
    number = 10 * number + *text->data - '0';
    *text = bytes_after(*text, 1);
  }
  return digits > 0 ? number : NO_NUMBER;
}

static int64_t take_whole_number(byte_span *text) { return take_number(text, 18); }

static tensa_status take_header(byte_span *file, netpbm_header *out) {
  int kind = file->data[1] - '1'; // P1 to P3 are PBM, PGM and PPM in text, and P4 to P6 raw
  *out = (netpbm_header){kind < 3, kind % 3 == 0, .channels = kind % 3 == 2 ? 3 : 1};
  *file = bytes_after(*file, 2);
  out->width = take_whole_number(file);
  out->height = take_whole_number(file);
  out->white = out->is_bitmap ? 1 : take_whole_number(file);
  out->depth = out->is_bitmap ? 1 : out->white > UINT8_MAX ? 16 : 8;
  if (out->width < 1 || out->height < 1 || out->white < 1 || out->white > UINT16_MAX)
    return BAD_FILE("the Netpbm header is truncated or corrupt");
  skip_comment(file);
  *file = bytes_after(*file, 1);
  return TENSA_OK;
}

static uint32_t scaled(int64_t sample, const netpbm_header *header, bool is_wide) {
  int64_t white = is_wide ? UINT16_MAX : UINT8_MAX;
  if (header->is_bitmap) return sample ? 0 : (uint32_t)white;
  if (sample >= header->white) return (uint32_t)white;
  return (uint32_t)lrint((double)sample / (double)header->white * (double)white);
}

static tensa_status read_text(byte_span text, const netpbm_header *header,
                              const tensa_image_options *options, const tensa_tensor *pixels) {
  bool is_wide = pixels->dtype == TENSA_UINT16;
  void *samples = tensa_host_data(pixels);
  for (int64_t at = 0, count = tensa_element_count(&pixels->shape); at < count; at++) {
    int64_t sample = header->is_bitmap ? take_number(&text, 1) : take_whole_number(&text);
    if (sample == NO_NUMBER && text.size == 0) return report_truncated("Netpbm image", options);
    if (sample == NO_NUMBER || sample > header->white)
      return BAD_FILE("the Netpbm image is corrupt: a sample is not a number within its range");
    set_sample(samples, at, is_wide, scaled(sample, header, is_wide));
  }
  return TENSA_OK;
}

static tensa_status read_raw(byte_span rest, const netpbm_header *header,
                             const tensa_image_options *options, const tensa_tensor *pixels) {
  bool is_wide = pixels->dtype == TENSA_UINT16;
  int64_t count = header->width * header->channels;
  size_t row_size = (size_t)(count * header->depth + 7) / 8;
  for (int64_t y = 0; y < header->height; y++, rest = bytes_after(rest, row_size)) {
    if (rest.size < row_size) return report_truncated("Netpbm image", options);
    uint8_t *row = pixel_row(pixels, y);
    if (header->white == UINT8_MAX) memcpy(row, rest.data, row_size);
    for (int64_t at = 0; header->white != UINT8_MAX && at < count; at++)
      set_sample(row, at, is_wide,
                 scaled(packed_sample(rest.data, at, header->depth), header, is_wide));
  }
  return TENSA_OK;
}

tensa_status decode_netpbm(byte_span file, const tensa_image_options *options, stored_image *out) {
  netpbm_header header;
  TENSA_TRY(take_header(&file, &header));
  TENSA_TRY(check_pixel_limit(header.height, header.width, options));
  if ((uint64_t)(header.height * header.width) / 8 > file.size)
    TENSA_TRY(report_truncated("Netpbm image", options));
  // Pillow rounds deep colour straight to 8 bits.
  bool is_wide = header.depth == 16 && (header.channels == 1 || options->dtype == TENSA_UINT16);
  TENSA_TRY(allocate_pixels(header.height, header.width, header.channels,
                            is_wide ? TENSA_UINT16 : TENSA_UINT8, options, &out->pixels));
  return (header.is_text ? read_text : read_raw)(file, &header, options, &out->pixels);
}
