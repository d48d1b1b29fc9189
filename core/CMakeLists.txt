tensa_find(pthreadpool REQUIRED HEADER pthreadpool.h LIBRARY pthreadpool PACKAGE libpthreadpool-dev)
tensa_find(SLEEF REQUIRED HEADER sleef.h LIBRARY sleef PACKAGE libsleef-dev)
tensa_find(OpenCL REQUIRED HEADER CL/cl.h LIBRARY OpenCL PACKAGE ocl-icd-opencl-dev)
# Only the header: the library is loaded at the first matrix product.
tensa_find(OpenBLAS REQUIRED HEADER openblas_config.h SUFFIXES openblas PACKAGE libopenblas-dev)

add_library(tensa_private_headers INTERFACE)
target_include_directories(tensa_private_headers INTERFACE . include)

file(GLOB sources CONFIGURE_DEPENDS
  base/*.c tensor/*.c plan/*.c ops/*.c backend/*.c backend/cpu/*.c backend/opencl/*.c)
add_library(tensa SHARED ${sources})
# Only tensa's own modules link to it. The public libtensa is in bindings/embed.
set_target_properties(tensa PROPERTIES OUTPUT_NAME tensa-internal)
target_include_directories(tensa PUBLIC include)
target_link_libraries(tensa PRIVATE
  tensa_private_headers dependency::pthreadpool dependency::SLEEF dependency::OpenCL
  dependency::OpenBLAS Threads::Threads ${CMAKE_DL_LIBS} m)
# Calls between the library's own functions need no indirection.
target_compile_options(tensa PRIVATE -fno-semantic-interposition -fno-plt)
# The pool's threads outlive any Lua state, so their code must never be unloaded.
target_link_options(tensa PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
install(TARGETS tensa LIBRARY DESTINATION "${TENSA_LIB_DIR}/tensa/internal")

file(GLOB kernel_sources CONFIGURE_DEPENDS backend/cpu/kernels/*.c)
function(add_cpu_kernels instruction_set)
  set(target tensa_kernels_${instruction_set})
  add_library(${target} OBJECT ${kernel_sources})
  target_compile_definitions(${target} PRIVATE INSTRUCTION_SET=${instruction_set})
  # These let loops with selections and roots be vectorised, and change no result.
  target_compile_options(${target} PRIVATE -fopenmp-simd -fno-math-errno -fno-trapping-math ${ARGN})
  target_link_libraries(${target} PRIVATE tensa_private_headers dependency::SLEEF)
  target_sources(tensa PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

add_cpu_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # No -mfma: with it, GCC 12 contracts complex products in spite of -ffp-contract=off.
  add_cpu_kernels(avx2 -mavx2 -mf16c)
endif()

file(GLOB opencl_texts CONFIGURE_DEPENDS backend/opencl/kernels/*.cl formulas/*.inc)
set(embed "${CMAKE_CURRENT_SOURCE_DIR}/backend/opencl/embed.cmake")
add_custom_command(
  OUTPUT opencl_sources.c
  COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${opencl_texts}" -DOUTPUT=opencl_sources.c -P "${embed}"
  DEPENDS ${opencl_texts} "${embed}"
  VERBATIM)
target_sources(tensa PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/opencl_sources.c")
