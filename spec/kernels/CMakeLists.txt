# Tests that drive the kernels through the C interface, against naive loops.

# These run from the build tree, and are never installed.
set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)

add_library(test_reference STATIC expect.c reference.c)
target_link_libraries(test_reference PUBLIC tensa m)

add_executable(kernels_test
  kernels_test.c generate.c elementwise.c matmul.c movement.c reductions.c resize.c sort.c)
target_link_libraries(kernels_test PRIVATE test_reference)

add_executable(narrow_floats_test narrow_floats_test.c)
target_link_libraries(narrow_floats_test PRIVATE test_reference)

# The scripts run these two at each value of TENSA_CPU.
add_test(NAME kernels COMMAND kernels_test)
add_test(NAME narrow_floats_cpu COMMAND narrow_floats_test cpu)
set_tests_properties(kernels narrow_floats_cpu PROPERTIES LABELS each_level)
foreach(family cast assign reduce argmax)
  add_test(NAME large_${family} COMMAND kernels_test 3 1 ${family} 1000000)
endforeach()
add_test(NAME narrow_floats_opencl COMMAND narrow_floats_test opencl)
