add_core_library(image_codecs FEATURE image_file LINKS tensa_io)
