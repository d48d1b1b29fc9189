// Telling what a file is from its first bytes, whatever its name says.
#ifndef TENSA_IO_SIGNATURES_H
#define TENSA_IO_SIGNATURES_H

#include "io/bytes.h"

// One bit each, so that formats make sets.
typedef enum {
  FORMAT_OTHER = 0, // has a name, but no decoder
  FORMAT_JPEG = 1 << 0,
  FORMAT_PNG = 1 << 1,
  FORMAT_WEBP = 1 << 2,
  FORMAT_HEIF = 1 << 3,
  FORMAT_AVIF = 1 << 4,
  FORMAT_TIFF = 1 << 5,
  FORMAT_GIF = 1 << 6,
  FORMAT_BMP = 1 << 7,
  FORMAT_NETPBM = 1 << 8,
  FORMAT_WAV = 1 << 9,
  FORMAT_CAF = 1 << 10,
  FORMAT_FLAC = 1 << 11,
  FORMAT_OGG = 1 << 12,
  FORMAT_MP3 = 1 << 13,
  FORMAT_ID3_TAGGED = 1 << 14, // the real format starts after the tag
  FORMAT_SNDFILE = 1 << 15,    // the other containers that libsndfile reads
  FORMAT_FFMPEG = 1 << 16,     // those that only FFmpeg does
  FORMAT_UNKNOWN = 1 << 17,
} media_format;

typedef enum { MEDIUM_NONE, MEDIUM_IMAGE, MEDIUM_AUDIO, MEDIUM_VIDEO } file_medium;

typedef struct {
  const char *description; // completes "found ..."
  file_medium medium;      // a container of video may turn out to hold only audio
  media_format format;
} file_identity;

typedef struct {
  unsigned members;
  const char *description; // completes "expected ..."
} format_set;

enum { FORMAT_HEAD_SIZE = 512 }; // as much as recognition looks at

file_identity identify_file(byte_span bytes);

// Fails with a message that says what the bytes are instead.
tensa_status expect_format(byte_span bytes, const format_set *expected, media_format *out);

#endif
