add_engine_part(opencl dependency::OpenCL)

file(GLOB opencl_texts CONFIGURE_DEPENDS kernels/*.cl ../../formulas/*.inc)
set(embed "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake")
add_custom_command(
  OUTPUT opencl_sources.c
  COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${opencl_texts}" -DOUTPUT=opencl_sources.c -P "${embed}"
  DEPENDS ${opencl_texts} "${embed}"
  VERBATIM)
target_sources(tensa_opencl PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/opencl_sources.c")
