tensa_find(libjpeg HEADER jpeglib.h LIBRARY jpeg PACKAGE libjpeg-dev)
tensa_find(libpng HEADER png.h LIBRARY png16 png PACKAGE libpng-dev)
tensa_find(libwebp HEADER webp/decode.h LIBRARY webp PACKAGE libwebp-dev)
tensa_find(libwebpdemux HEADER webp/demux.h LIBRARY webpdemux PACKAGE libwebp-dev)
tensa_find(libexif HEADER libexif/exif-data.h LIBRARY exif PACKAGE libexif-dev)
tensa_find(libsndfile HEADER sndfile.h LIBRARY sndfile PACKAGE libsndfile1-dev)
tensa_find(libmpg123 HEADER mpg123.h LIBRARY mpg123 PACKAGE libmpg123-dev)
tensa_find(libogg HEADER ogg/ogg.h LIBRARY ogg PACKAGE libogg-dev)
tensa_find(soxr HEADER soxr.h LIBRARY soxr PACKAGE libsoxr-dev)

set(core "${PROJECT_SOURCE_DIR}/core")
add_library(tensa_media STATIC "${core}/media/file.c" "${core}/media/format.c")
target_link_libraries(tensa_media PUBLIC tensa PRIVATE tensa_private_headers tensa_stream)

# Builds core/KIND as the library tensa_KIND_file, and its Lua module, if all it NEEDS was found.
function(add_media_module kind)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;NEEDS;LINKS")
  list(TRANSFORM arg_NEEDS PREPEND dependency::)
  foreach(dependency IN LISTS arg_NEEDS)
    if(NOT TARGET ${dependency})
      return()
    endif()
  endforeach()
  list(TRANSFORM arg_SOURCES PREPEND "${core}/${kind}/")
  add_library(tensa_${kind}_file STATIC ${arg_SOURCES})
  target_link_libraries(tensa_${kind}_file PRIVATE
    tensa_media tensa_private_headers ${arg_NEEDS} ${arg_LINKS})
  add_lua_module(${kind}_file ${kind}_file.c)
  target_link_libraries(tensa_lua_${kind}_file PRIVATE tensa_${kind}_file)
endfunction()

add_media_module(image
  SOURCES codec.c jpeg.c jpeg_markers.c load.c orientation.c png.c save.c webp.c
  NEEDS libjpeg libpng libwebpdemux libwebp libexif
  LINKS tensa_atomic_file)
add_media_module(audio
  SOURCES batch.c codec.c load.c mp3.c ogg.c resample.c sndfile.c wav.c
  NEEDS libsndfile libmpg123 libogg soxr
  LINKS Threads::Threads m)
if(TARGET tensa_lua_audio_file)
  # soxr brings libgomp, which allocates a CPU set as it is loaded and never frees it. If the module
  # were unloaded with its Lua state, each state would leak one.
  target_link_options(tensa_lua_audio_file PRIVATE LINKER:-z,nodelete)
endif()

tensa_find(kissfft HEADER kiss_fftr.h SUFFIXES kissfft LIBRARY kissfft-float PACKAGE libkissfft-dev)
if(TARGET dependency::kissfft)
  add_library(tensa_fourier STATIC "${core}/audio/fourier.c")
  target_link_libraries(tensa_fourier PRIVATE tensa dependency::kissfft)
  add_lua_module(fourier fourier.c)
  target_link_libraries(tensa_lua_fourier PRIVATE tensa_fourier)
endif()
