# The library that the specs of this folder preload in front of the OpenCL driver.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_library(mock_driver MODULE mock_driver.c)
target_include_directories(mock_driver PRIVATE "${OpenCL_INCLUDE_DIR}")
target_link_libraries(mock_driver PRIVATE ${CMAKE_DL_LIBS})
