add_engine_part(backend dependency::OpenCL)
add_every_subdirectory()
