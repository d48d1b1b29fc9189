add_library(tensa_lua_resizing STATIC resizing.c)
target_link_libraries(tensa_lua_resizing PUBLIC tensa_lua_support)

add_lua_module(resize resize.c)
target_link_libraries(tensa_lua_resize PRIVATE tensa_lua_resizing)

add_library(tensa_picture_batch STATIC "${PROJECT_SOURCE_DIR}/core/preprocess/picture_batch.c")
target_link_libraries(tensa_picture_batch PRIVATE tensa tensa_private_headers)

add_lua_module(picture_batch picture_batch.c)
target_link_libraries(tensa_lua_picture_batch PRIVATE tensa_picture_batch tensa_lua_resizing)
# Without the codecs, processors still take tensors. Folders are read in order, so media came first.
if(TARGET tensa_image_file)
  target_link_libraries(tensa_lua_picture_batch PRIVATE tensa_image_file)
  target_compile_definitions(tensa_lua_picture_batch PRIVATE HAS_IMAGE_FILES)
endif()
