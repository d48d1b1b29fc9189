add_core_library(pixels SOURCES codec.c convert.c LINKS tensa_io m)
add_core_library(image_codecs FEATURE image_file LINKS tensa_pixels
  SOURCES bmp.c jpeg.c jpeg_markers.c load.c netpbm.c orientation.c png.c png_input.c save.c webp.c)

# Plugins.
add_core_library(avif FEATURE avif_file SOURCES avif.c LINKS tensa_pixels)
add_core_library(gif FEATURE gif_file SOURCES gif.c LINKS tensa_pixels)
add_core_library(heif FEATURE heif_file SOURCES heif.c LINKS tensa_pixels Threads::Threads)
add_core_library(tiff FEATURE tiff_file SOURCES tiff.c tiff_samples.c LINKS tensa_pixels)
