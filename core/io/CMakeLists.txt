add_core_library(io)
