# The optional features. Each is a Lua C module of the same name, in bindings/c, that is built only
# if its libraries are found. The build's warning, the error at run time and the packages that the
# scripts install all come from here.

tensa_feature(npz ".npz and PyTorch files"
  zip.h zip libzip-dev)

tensa_feature(json "safetensors and JSON"
  jansson.h jansson libjansson-dev)

tensa_feature(sha256 "jobs"
  sha2.h md libmd-dev)

tensa_feature(tar "tar shards"
  archive.h archive libarchive-dev)

tensa_feature(image_file "image files"
  jpeglib.h jpeg libjpeg-dev
  png.h png libpng-dev
  webp/demux.h webpdemux libwebp-dev
  webp/decode.h webp libwebp-dev
  libexif/exif-data.h exif libexif-dev)

tensa_feature(avif_file "AVIF images"
  avif/avif.h:AVIF_RESULT_OUT_OF_MEMORY avif libavif-dev)

tensa_feature(heif_file "HEIC images"
  libheif/heif.h:heif_init heif libheif-dev)

tensa_feature(tiff_file "TIFF images"
  tiffio.h:TIFFClientOpenExt tiff libtiff-dev)

tensa_feature(gif_file "GIF images"
  gif_lib.h gif libgif-dev)

tensa_feature(ffmpeg "video, and M4A, MP4 and WebM audio"
  libavformat/version_major.h avformat libavformat-dev
  libavcodec/avcodec.h avcodec libavcodec-dev
  libavutil/avutil.h avutil libavutil-dev
  libswscale/swscale.h swscale libswscale-dev)

tensa_feature(audio_file "audio files"
  sndfile.h sndfile libsndfile1-dev
  mpg123.h mpg123 libmpg123-dev
  ogg/ogg.h ogg libogg-dev
  soxr.h soxr libsoxr-dev)

tensa_feature(fourier "Fourier transforms"
  kissfft/kiss_fftr.h kissfft-float libkissfft-dev)

tensa_feature(tokenizer "tokenizers"
  jansson.h jansson libjansson-dev
  pcre2.h pcre2-8 libpcre2-dev
  unicode/unorm2.h icuuc libicu-dev)

# Not GNU Readline, whose licence would bind everyone who ships tensa.
tensa_feature(line_editor "line editing"
  histedit.h edit libedit-dev)

tensa_feature(embed "embedding"
  dlpack/dlpack.h - libdlpack-dev)

tensa_feature(onnx "ONNX models"
  onnxruntime_c_api.h onnxruntime -
  SUFFIXES onnxruntime onnxruntime/core/session
  ADVICE "install Debian 13's libonnxruntime-dev, or conda-forge's onnxruntime-cpp with its prefix in CMAKE_PREFIX_PATH")
