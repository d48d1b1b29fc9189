#include "io/signatures.h"

typedef struct {
  size_t at;
  const char *magic;
  size_t size;
  file_identity identity;
} signature;

#define MAGIC(at, literal) at, literal, sizeof(literal) - 1

// The first match wins, so short and general signatures come late.
static const signature signatures[] = {
    {MAGIC(0, "\xff\xd8\xff"), {"a JPEG image", MEDIUM_IMAGE, FORMAT_JPEG}},
    {MAGIC(0, "\x89PNG"), {"a PNG image", MEDIUM_IMAGE, FORMAT_PNG}},
    {MAGIC(8, "WEBP"), {"a WebP image", MEDIUM_IMAGE, FORMAT_WEBP}},
    {MAGIC(8, "WAVE"), {"WAV audio", MEDIUM_AUDIO, FORMAT_WAV}},
    {MAGIC(0, "fLaC"), {"FLAC audio", MEDIUM_AUDIO, FORMAT_FLAC}},
    {MAGIC(0, "OggS"), {"an Ogg stream", MEDIUM_AUDIO, FORMAT_OGG}},
    {MAGIC(0, "ID3"), {"audio with an ID3 tag, such as MP3", MEDIUM_AUDIO, FORMAT_ID3_TAGGED}},
    {MAGIC(0, "version https://git-lfs"),
     {"a Git LFS pointer (fetch the file with git lfs pull)", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "GIF8"), {"a GIF image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "II*\0"), {"a TIFF or camera raw image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "MM\0*"), {"a TIFF or camera raw image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "II+\0"), {"a BigTIFF image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "MM\0+"), {"a BigTIFF image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(4, "ftypavi"), {"an AVIF image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(4, "ftyphe"), {"a HEIC image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(4, "ftypmif1"), {"a HEIF image (HEIC or AVIF)", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(4, "ftypmsf1"), {"a HEIF image (HEIC or AVIF)", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(4, "ftypcrx"), {"a Canon raw image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(4, "ftypM4A"), {"M4A audio", MEDIUM_AUDIO, FORMAT_OTHER}},
    {MAGIC(4, "ftyp"), {"an MP4, M4A or QuickTime file", MEDIUM_VIDEO, FORMAT_OTHER}},
    {MAGIC(4, "JXL \r\n"), {"a JPEG XL image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "\xff\x0a"), {"a JPEG XL image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(4, "jP  \r\n"), {"a JPEG 2000 image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "\xff\x4f\xff\x51"), {"a JPEG 2000 image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "8BPS"), {"a Photoshop (PSD) image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "\x76\x2f\x31\x01"), {"an OpenEXR image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "qoif"), {"a QOI image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(128, "DICM"), {"a DICOM image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "%PDF"), {"a PDF document", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(8, "AIF"), {"AIFF audio", MEDIUM_AUDIO, FORMAT_OTHER}},
    {MAGIC(0, "caff"), {"CAF audio", MEDIUM_AUDIO, FORMAT_OTHER}},
    {MAGIC(0, "riff"), {"Wave64 audio", MEDIUM_AUDIO, FORMAT_OTHER}},
    {MAGIC(0, ".snd"), {"Sun AU audio", MEDIUM_AUDIO, FORMAT_OTHER}},
    {MAGIC(0, "NIST_1A"), {"NIST SPHERE audio", MEDIUM_AUDIO, FORMAT_OTHER}},
    {MAGIC(0, "#!AMR"), {"AMR audio", MEDIUM_AUDIO, FORMAT_OTHER}},
    {MAGIC(0, "\xff\xf1"), {"AAC audio", MEDIUM_AUDIO, FORMAT_OTHER}},
    {MAGIC(0, "\xff\xf9"), {"AAC audio", MEDIUM_AUDIO, FORMAT_OTHER}},
    {MAGIC(0, "MThd"), {"a MIDI file", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x30\x26\xb2\x75"), {"a WMA or WMV file", MEDIUM_VIDEO, FORMAT_OTHER}},
    {MAGIC(0, "\x1a\x45\xdf\xa3"), {"a WebM or Matroska file", MEDIUM_VIDEO, FORMAT_OTHER}},
    {MAGIC(8, "AVI "), {"an AVI video", MEDIUM_VIDEO, FORMAT_OTHER}},
    {MAGIC(4, "\0\0\0\0{\""), {"a .safetensors file", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(2, "\x8a\n\x6c\xfc\x9c\x46"), {"a PyTorch checkpoint", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "GGUF"), {"a GGUF file", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x89HDF"), {"an HDF5 file", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(257, "ustar"), {"a tar archive", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "PK\3\4"), {"a zip archive", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x1f\x8b"), {"gzip data", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x93NUMPY"), {"a NumPy array", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\0\5\x16\7"), {"a macOS AppleDouble (._) file", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\0\0\1\0"), {"an ICO icon", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "BM"), {"a BMP image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "P4\n"), {"a Netpbm (PBM) image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "P5\n"), {"a Netpbm (PGM) image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "P6\n"), {"a Netpbm (PPM) image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "\x80\2"), {"a Python pickle", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x80\3"), {"a Python pickle", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x80\4"), {"a Python pickle", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x80\5"), {"a Python pickle", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\xfe\xff"), {"UTF-16 text", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\xff\xfe"), {"UTF-16 text", MEDIUM_NONE, FORMAT_OTHER}},
};

bool starts_with_mpeg_frame(byte_span bytes) {
  enum { SYNC_BITS = 0xffe0 };
  return (unsigned_at(bytes, 0, 2, true) & SYNC_BITS) == SYNC_BITS;
}

static const char *name_by_text(byte_span bytes) {
  char head[FORMAT_HEAD_SIZE + 1] = {0};
  size_t size = bytes.size < FORMAT_HEAD_SIZE ? bytes.size : FORMAT_HEAD_SIZE;
  memcpy(head, bytes.data, size);
  for (size_t at = 0; at < size; at++)
    if (bytes.data[at] < '\t') return "data of an unknown format";
  if (strcasestr(head, "<html") || strcasestr(head, "<!doctype html")) return "an HTML page";
  if (strstr(head, "<svg")) return "an SVG drawing";
  if (strstr(head, "<?xml")) return "an XML document";
  if (head[0] == '{') return "JSON text";
  return size < 12 ? "a file too short to recognise" : "text";
}

file_identity identify_file(byte_span bytes) {
  if (bytes.size == 0) return (file_identity){"an empty file", MEDIUM_NONE, FORMAT_OTHER};
  for (size_t at = 0; at < sizeof signatures / sizeof *signatures; at++) {
    const signature *known = &signatures[at];
    if (has_bytes_at(bytes, known->at, known->magic, known->size)) return known->identity;
  }
  if (starts_with_mpeg_frame(bytes)) return (file_identity){"MP3 audio", MEDIUM_AUDIO, FORMAT_MP3};
  return (file_identity){name_by_text(bytes), MEDIUM_NONE, FORMAT_UNKNOWN};
}

tensa_status expect_format(byte_span bytes, const format_set *expected, media_format *out) {
  file_identity found = identify_file(bytes);
  *out = found.format;
  if (found.format & expected->members) return TENSA_OK;
  return BAD_FILE("expected %s, found %s", expected->description, found.description);
}
