add_engine_part(cpu dependency::SLEEF dependency::OpenBLAS)

function(add_cpu_kernels instruction_set sources)
  set(target tensa_kernels_${instruction_set})
  add_library(${target} OBJECT ${sources})
  target_compile_definitions(${target} PRIVATE INSTRUCTION_SET=${instruction_set})
  # These let loops with selections and roots be vectorised, and change no result.
  target_compile_options(${target} PRIVATE -fopenmp-simd -fno-math-errno -fno-trapping-math ${ARGN})
  target_link_libraries(${target} PRIVATE tensa_headers dependency::SLEEF)
  target_sources(tensa PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

file(GLOB every_file CONFIGURE_DEPENDS kernels/*.c)
add_cpu_kernels(baseline "${every_file}")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_cpu_kernels(avx2 "${every_file}" -mavx2 -mf16c) # no -mfma; see kernels/complex.c
  add_cpu_kernels(avx512 "kernels/elementwise.c;kernels/exp.c;kernels/resize.c;kernels/sine.c"
    -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
endif()
add_every_subdirectory()
