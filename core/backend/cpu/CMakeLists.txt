add_engine_part(cpu dependency::SLEEF dependency::OpenBLAS)

file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*.c)
function(add_cpu_kernels instruction_set)
  set(target tensa_kernels_${instruction_set})
  add_library(${target} OBJECT ${kernel_sources})
  target_compile_definitions(${target} PRIVATE INSTRUCTION_SET=${instruction_set})
  # These let loops with selections and roots be vectorised, and change no result.
  target_compile_options(${target} PRIVATE -fopenmp-simd -fno-math-errno -fno-trapping-math ${ARGN})
  target_link_libraries(${target} PRIVATE tensa_headers dependency::SLEEF)
  target_sources(tensa PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

add_cpu_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # No -mfma: with it, GCC 12 contracts complex products in spite of -ffp-contract=off.
  add_cpu_kernels(avx2 -mavx2 -mf16c)
endif()
