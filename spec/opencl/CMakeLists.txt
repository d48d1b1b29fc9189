# The library that the specs of this folder preload in front of the OpenCL driver.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_library(mock_driver MODULE mock/device.c mock/failures.c mock/programs.c mock/queue.c)
target_include_directories(mock_driver PRIVATE "${OpenCL_INCLUDE_DIR}")
target_link_libraries(mock_driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Preloaded, it also ends up in the linker that PoCL starts, which has no sanitizer.
target_compile_options(mock_driver PRIVATE -fno-sanitize=all)
target_link_options(mock_driver PRIVATE -fno-sanitize=all)
