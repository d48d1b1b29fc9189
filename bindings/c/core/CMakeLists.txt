add_lua_module(core)
target_compile_definitions(tensa_lua_core PRIVATE TENSA_VERSION="${PROJECT_VERSION}")

# conda-forge's ONNX Runtime needs the C++ library beside it, which is newer than the system's. A
# process has only one, and a tokenizer or an OpenCL driver would bring in the system's, so this
# module, which always comes first, loads the newer one.
get_filename_component(onnx_folder "${onnxruntime_LIBRARY}" DIRECTORY)
if(TARGET feature::onnx AND EXISTS "${onnx_folder}/libstdc++.so.6")
  target_link_libraries(tensa_lua_core PRIVATE
    -Wl,--push-state,--no-as-needed "${onnx_folder}/libstdc++.so.6" -Wl,--pop-state)
  set_property(TARGET tensa_lua_core APPEND PROPERTY INSTALL_RPATH "${onnx_folder}")
endif()
