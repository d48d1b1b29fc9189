add_core_library(csv LINKS tensa_io)
