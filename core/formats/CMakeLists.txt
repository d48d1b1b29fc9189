add_core_library(npy SOURCES npy.c stored.c stored_strings.c LINKS tensa_io)
add_core_library(npz FEATURE npz SOURCES npz_read.c npz_write.c LINKS tensa_npy)
add_core_library(safetensors FEATURE json SOURCES json_text.c safetensors.c LINKS tensa_npy)
add_core_library(dlpack FEATURE embed SOURCES dlpack.c)
