add_lua_module(onnx OPTIONAL RESIDENT LINKS tensa_onnx)
# Outside the system's folders, the library is found again where the build found it.
# INSTALL_RPATH_USE_LINK_PATH would leave out a folder inside the checkout.
get_filename_component(onnx_folder "${onnxruntime_LIBRARY}" DIRECTORY)
if(TARGET tensa_lua_onnx AND NOT onnx_folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  set_property(TARGET tensa_lua_onnx APPEND PROPERTY INSTALL_RPATH "${onnx_folder}")
endif()
