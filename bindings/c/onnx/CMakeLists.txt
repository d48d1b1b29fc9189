add_lua_module(onnx OPTIONAL RESIDENT LINKS tensa_onnx)
if(TARGET tensa_lua_onnx)
  # Outside the system's folders, the library is found again where the build found it.
  set_target_properties(tensa_lua_onnx PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
