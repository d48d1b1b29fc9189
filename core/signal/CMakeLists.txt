add_core_library(signal FEATURE fourier)
