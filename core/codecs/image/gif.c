// A GIF's first frame, through giflib. FFmpeg would lose the colour of transparent pixels, which
// Pillow keeps.
#include <gif_lib.h>
#include <stdlib.h>

#include "base/integers.h"
#include "codecs/image/codec.h"

typedef uint8_t rgba_palette[256][4];

// giflib fails the last row unless the zero that ends the blocks follows, so one is made up at the
// end. A frame that lacks pixels fails at that zero too.
static int take_bytes(GifFileType *gif, GifByteType *to, int count) {
  byte_span *rest = gif->UserData;
  if (rest->size == 0 && count == 1 && gif->ImageCount > 0) {
    *to = 0;
    return 1;
  }
  size_t size = (size_t)smaller(count, (int64_t)rest->size);
  memcpy(to, rest->data, size);
  *rest = bytes_after(*rest, size);
  return (int)size;
}

static tensa_status failure(int code, byte_span rest) {
  if (code == D_GIF_ERR_NOT_ENOUGH_MEM) return OUT_OF_MEMORY();
  if (rest.size == 0) return BAD_FILE("the GIF is truncated");
  const char *cause = GifErrorString(code);
  return BAD_FILE("cannot decode the GIF: %s", cause ? cause : "it is corrupt");
}

static bool read_extension(GifFileType *gif, GraphicsControlBlock *control) {
  int kind = 0;
  GifByteType *block = NULL; // its length, and then its content
  if (!DGifGetExtension(gif, &kind, &block)) return false;
  if (kind == GRAPHICS_EXT_FUNC_CODE && block && block[0] >= 4)
    DGifExtensionToGCB(4, block + 1, control);
  while (block)
    if (!DGifGetExtensionNext(gif, &block)) return false;
  return true;
}

// Like Pillow, passes over stray bytes between blocks.
static bool find_frame(GifFileType *gif, GraphicsControlBlock *control) {
  for (;;) {
    GifRecordType type = UNDEFINED_RECORD_TYPE;
    if (!DGifGetRecordType(gif, &type) && gif->Error != D_GIF_ERR_WRONG_RECORD) return false;
    if (type == IMAGE_DESC_RECORD_TYPE) return DGifGetImageDesc(gif);
    if (type == EXTENSION_RECORD_TYPE && !read_extension(gif, control)) return false;
  }
}

// Without a palette, an index is a level of gray.
static void fill_palette(const GifFileType *gif, int transparent, rgba_palette out) {
  const ColorMapObject *map = gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap;
  for (int index = 0; index < 256; index++) {
    memset(out[index], map ? 0 : index, 3);
    if (map && index < map->ColorCount) memcpy(out[index], &map->Colors[index], 3);
    out[index][3] = index == transparent ? 0 : UINT8_MAX;
  }
}

static bool draw_frame(GifFileType *gif, rgba_palette palette, GifPixelType *indices,
                       const tensa_tensor *canvas) {
  static const struct {
    int first, step;
  } passes[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}, {0, 1}}; // four if interlaced, or else the last
  const GifImageDesc *frame = &gif->Image;
  int64_t channels = canvas->shape.size[2];
  for (int pass = frame->Interlace ? 0 : 4; pass < (frame->Interlace ? 4 : 5); pass++) {
    for (int y = passes[pass].first; y < frame->Height; y += passes[pass].step) {
      if (!DGifGetLine(gif, indices, frame->Width)) return false;
      uint8_t *to = pixel_row(canvas, frame->Top + y) + frame->Left * channels;
      for (int x = 0; x < frame->Width; x++)
        for (int c = 0; c < channels; c++) *to++ = palette[indices[x]][c];
    }
  }
  return true;
}

static tensa_status read_gif(GifFileType *gif, const byte_span *rest,
                             const tensa_image_options *options, tensa_tensor *canvas) {
  GraphicsControlBlock control = {.TransparentColor = NO_TRANSPARENT_COLOR};
  if (!find_frame(gif, &control)) return failure(gif->Error, *rest);
  const GifImageDesc *frame = &gif->Image;
  TENSA_TRY(check_pixel_limit(frame->Height, frame->Width, options));
  int64_t height = larger(gif->SHeight, frame->Top + frame->Height);
  int64_t width = larger(gif->SWidth, frame->Left + frame->Width);
  int channels = color_channels(options);
  TENSA_TRY(allocate_pixels(height, width, channels, TENSA_UINT8, options, canvas));
  rgba_palette palette;
  fill_palette(gif, control.TransparentColor, palette);
  const uint8_t *uncovered = palette[larger(control.TransparentColor, 0)];
  uint8_t *to = tensa_host_data(canvas);
  bool is_covered = frame->Height == height && frame->Width == width && !options->truncated;
  for (int64_t at = 0; !is_covered && at < height * width; at++)
    memcpy(to + at * channels, uncovered, (size_t)channels);
  GifPixelType *indices = calloc((size_t)frame->Width, 1);
  if (!indices) return OUT_OF_MEMORY();
  bool is_whole = draw_frame(gif, palette, indices, canvas);
  free(indices);
  if (is_whole || options->truncated) return TENSA_OK;
  return rest->size == 0 ? report_truncated("GIF", options) : failure(gif->Error, *rest);
}

tensa_status decode_gif(byte_span file, const tensa_image_options *options, stored_image *out) {
  int error = 0;
  GifFileType *gif = DGifOpen(&file, take_bytes, &error);
  if (!gif) return failure(error, file);
  tensa_status status = read_gif(gif, &file, options, &out->pixels);
  DGifCloseFile(gif, &error);
  return status;
}
