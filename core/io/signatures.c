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
    {MAGIC(28, "\x80theora"), {"an Ogg video", MEDIUM_VIDEO, FORMAT_OGG}},
    {MAGIC(0, "OggS"), {"an Ogg stream", MEDIUM_AUDIO, FORMAT_OGG}},
    {MAGIC(0, "ID3"), {"audio with an ID3 tag, such as MP3", MEDIUM_AUDIO, FORMAT_ID3_TAGGED}},
    {MAGIC(0, "version https://git-lfs"),
     {"a Git LFS pointer (fetch the file with git lfs pull)", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(4, "\0\0\0\0{\""), {"a .safetensors file", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(2, "\x8a\n\x6c\xfc\x9c\x46"), {"a PyTorch checkpoint", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "GGUF"), {"a GGUF file", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x89HDF"), {"an HDF5 file", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(257, "ustar"), {"a tar archive", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "GIF8"), {"a GIF image", MEDIUM_IMAGE, FORMAT_GIF}},
    {MAGIC(0, "II*\0"), {"a TIFF or camera raw image", MEDIUM_IMAGE, FORMAT_TIFF}},
    {MAGIC(0, "MM\0*"), {"a TIFF or camera raw image", MEDIUM_IMAGE, FORMAT_TIFF}},
    {MAGIC(0, "II+\0"), {"a BigTIFF image", MEDIUM_IMAGE, FORMAT_TIFF}},
    {MAGIC(0, "MM\0+"), {"a BigTIFF image", MEDIUM_IMAGE, FORMAT_TIFF}},
    {MAGIC(4, "ftypavi"), {"an AVIF image", MEDIUM_IMAGE, FORMAT_AVIF}},
    {MAGIC(4, "ftyphe"), {"a HEIC image", MEDIUM_IMAGE, FORMAT_HEIF}},
    {MAGIC(4, "ftypmif1"), {"a HEIF image (HEIC or AVIF)", MEDIUM_IMAGE, FORMAT_HEIF}},
    {MAGIC(4, "ftypmsf1"), {"a HEIF image (HEIC or AVIF)", MEDIUM_IMAGE, FORMAT_HEIF}},
    {MAGIC(4, "ftypcrx"), {"a Canon raw image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(4, "ftypM4A"), {"M4A audio", MEDIUM_AUDIO, FORMAT_FFMPEG}},
    {MAGIC(4, "ftypM4B"), {"M4A audio", MEDIUM_AUDIO, FORMAT_FFMPEG}},
    {MAGIC(4, "ftyp"), {"an MP4, M4A or QuickTime file", MEDIUM_VIDEO, FORMAT_FFMPEG}},
    {MAGIC(4, "JXL \r\n"), {"a JPEG XL image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "\xff\x0a"), {"a JPEG XL image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(4, "jP  \r\n"), {"a JPEG 2000 image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "\xff\x4f\xff\x51"), {"a JPEG 2000 image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "8BPS"), {"a Photoshop (PSD) image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "\x76\x2f\x31\x01"), {"an OpenEXR image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "qoif"), {"a QOI image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(128, "DICM"), {"a DICOM image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "%PDF"), {"a PDF document", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(8, "AIF"), {"AIFF audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(8, "8SVX"), {"Amiga IFF audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(8, "16SV"), {"Amiga IFF audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, "caff"), {"CAF audio", MEDIUM_AUDIO, FORMAT_CAF}},
    {MAGIC(0, "riff.\x91"), {"Wave64 audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, ".snd"), {"Sun AU audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, "dns.\x18"), {"Sun AU audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, "NIST_1A"), {"NIST SPHERE audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, "Creative Voice"), {"VOC audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, " paf\0"), {"Ensoniq PARIS audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, "fap \0"), {"Ensoniq PARIS audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, "PVF1\n"), {"PVF audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, "2BIT"), {"AVR audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, "ALawSoundFile"), {"Psion audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, "Extended Instrument"), {"a FastTracker instrument", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, "MATLAB 5"), {"a MATLAB file", MEDIUM_NONE, FORMAT_SNDFILE}},
    {MAGIC(0, "\0\0\3\xe8\0\0\0\1"), {"a MATLAB 4 file", MEDIUM_NONE, FORMAT_SNDFILE}},
    {MAGIC(0, "\0\0\0\0\1\0\0\0\1\0\0\0"), {"a MATLAB 4 file", MEDIUM_NONE, FORMAT_SNDFILE}},
    {MAGIC(0, "#!AMR"), {"AMR audio", MEDIUM_AUDIO, FORMAT_FFMPEG}},
    {MAGIC(0, "wvpk"), {"WavPack audio", MEDIUM_AUDIO, FORMAT_FFMPEG}},
    {MAGIC(0, "\x0b\x77"), {"AC-3 audio", MEDIUM_AUDIO, FORMAT_FFMPEG}},
    {MAGIC(0, "\xff\xf1"), {"AAC audio", MEDIUM_AUDIO, FORMAT_FFMPEG}},
    {MAGIC(0, "\xff\xf9"), {"AAC audio", MEDIUM_AUDIO, FORMAT_FFMPEG}},
    {MAGIC(0, "MThd"), {"a MIDI file", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x30\x26\xb2\x75"), {"a WMA or WMV file", MEDIUM_VIDEO, FORMAT_FFMPEG}},
    {MAGIC(0, "\x1a\x45\xdf\xa3"), {"a WebM or Matroska file", MEDIUM_VIDEO, FORMAT_FFMPEG}},
    {MAGIC(8, "AVI "), {"an AVI video", MEDIUM_VIDEO, FORMAT_FFMPEG}},
    {MAGIC(0, "FLV\1"), {"a Flash video", MEDIUM_VIDEO, FORMAT_FFMPEG}},
    {MAGIC(0, "\0\0\1\xba"), {"an MPEG video", MEDIUM_VIDEO, FORMAT_FFMPEG}},
    {MAGIC(0, "G@\x11"), {"an MPEG transport stream", MEDIUM_VIDEO, FORMAT_FFMPEG}},
    {MAGIC(0, "G@\0"), {"an MPEG transport stream", MEDIUM_VIDEO, FORMAT_FFMPEG}},
    {MAGIC(4, "G@\x11"), {"an MPEG transport stream", MEDIUM_VIDEO, FORMAT_FFMPEG}},
    {MAGIC(4, "G@\0"), {"an MPEG transport stream", MEDIUM_VIDEO, FORMAT_FFMPEG}},
    {MAGIC(0, "\0\0\0\x08wide"), {"a QuickTime file", MEDIUM_VIDEO, FORMAT_FFMPEG}},
    {MAGIC(4, "moov"), {"a QuickTime file", MEDIUM_VIDEO, FORMAT_FFMPEG}},
    {MAGIC(4, "mdat"), {"a QuickTime file", MEDIUM_VIDEO, FORMAT_FFMPEG}},
    {MAGIC(0, "PK\3\4"), {"a zip archive", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x1f\x8b"), {"gzip data", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x93NUMPY"), {"a NumPy array", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\0\5\x16\7"), {"a macOS AppleDouble (._) file", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\0\0\1\0"), {"an ICO icon", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "P7\n"), {"a PAM image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "Pf\n"), {"a PFM image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "PF\n"), {"a PFM image", MEDIUM_IMAGE, FORMAT_OTHER}},
    {MAGIC(0, "\x64\xa3"), {"IRCAM audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(2, "\xa3\x64"), {"IRCAM audio", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, "\xf0\x7e"), {"a MIDI sample dump", MEDIUM_AUDIO, FORMAT_SNDFILE}},
    {MAGIC(0, "\1\4"), {"Akai MPC audio", MEDIUM_NONE, FORMAT_SNDFILE}},
    {MAGIC(0, "\x80\2"), {"a Python pickle", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x80\3"), {"a Python pickle", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x80\4"), {"a Python pickle", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\x80\5"), {"a Python pickle", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\xfe\xff"), {"UTF-16 text", MEDIUM_NONE, FORMAT_OTHER}},
    {MAGIC(0, "\xff\xfe"), {"UTF-16 text", MEDIUM_NONE, FORMAT_OTHER}},
};

static bool starts_with_mpeg_frame(byte_span bytes) {
  enum { SYNC_BITS = 0xffe0 };
  return (unsigned_at(bytes, 0, 2, true) & SYNC_BITS) == SYNC_BITS;
}

// Text may start with "BM" too, but no zeros follow it.
static bool is_bmp(byte_span bytes) {
  return HAS_AT(bytes, 0, "BM") && unsigned_at(bytes, 16, 2, false) == 0;
}

// "P1" to "P6", white space, and a number or a comment.
static bool is_netpbm(const char *head) {
  if (head[0] != 'P' || head[1] < '1' || head[1] > '6') return false;
  size_t spaces = strspn(head + 2, " \t\r\n");
  return spaces > 0 && strchr("#0123456789", head[2 + spaces]);
}

// No more than a period in units of 100 ns, two bytes a sample, and the code for a waveform.
static bool is_htk(byte_span bytes) {
  enum { LONGEST_PERIOD = 10000 };
  uint64_t period = unsigned_at(bytes, 4, 4, true);
  return HAS_AT(bytes, 8, "\0\2\0\0") && period > 0 && period <= LONGEST_PERIOD;
}

static const char *name_of_text(const char *head, size_t size) {
  if (strcasestr(head, "<html") || strcasestr(head, "<!doctype html")) return "an HTML page";
  if (strstr(head, "<svg")) return "an SVG drawing";
  if (strstr(head, "<?xml")) return "an XML document";
  if (head[0] == '{') return "JSON text";
  return size < 12 ? "a file too short to recognise" : "text";
}

static file_identity identify_by_pattern(byte_span bytes) {
  char head[FORMAT_HEAD_SIZE + 1] = {0};
  size_t size = bytes.size < FORMAT_HEAD_SIZE ? bytes.size : FORMAT_HEAD_SIZE;
  memcpy(head, bytes.data, size);
  if (starts_with_mpeg_frame(bytes)) return (file_identity){"MP3 audio", MEDIUM_AUDIO, FORMAT_MP3};
  if (is_bmp(bytes)) return (file_identity){"a BMP image", MEDIUM_IMAGE, FORMAT_BMP};
  if (is_netpbm(head)) return (file_identity){"a Netpbm image", MEDIUM_IMAGE, FORMAT_NETPBM};
  if (is_htk(bytes)) return (file_identity){"HTK audio", MEDIUM_AUDIO, FORMAT_SNDFILE};
  for (size_t at = 0; at < size; at++)
    if (bytes.data[at] < '\t')
      return (file_identity){"data of an unknown format", MEDIUM_NONE, FORMAT_UNKNOWN};
  return (file_identity){name_of_text(head, size), MEDIUM_NONE, FORMAT_OTHER};
}

file_identity identify_file(byte_span bytes) {
  if (bytes.size == 0) return (file_identity){"an empty file", MEDIUM_NONE, FORMAT_OTHER};
  for (size_t at = 0; at < sizeof signatures / sizeof *signatures; at++) {
    const signature *known = &signatures[at];
    if (has_bytes_at(bytes, known->at, known->magic, known->size)) return known->identity;
  }
  return identify_by_pattern(bytes);
}

tensa_status expect_format(byte_span bytes, const format_set *expected, media_format *out) {
  file_identity found = identify_file(bytes);
  *out = found.format;
  if (found.format & expected->members) return TENSA_OK;
  return BAD_FILE("expected %s, found %s", expected->description, found.description);
}
