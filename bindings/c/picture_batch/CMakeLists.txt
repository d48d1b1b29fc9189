add_lua_module(picture_batch SOURCES picture_batch.c ../resize/resizing.c LINKS tensa_picture_batch)
# Without the codecs, processors still take tensors.
if(TARGET feature::image_file)
  target_link_libraries(tensa_lua_picture_batch PRIVATE tensa_image_codecs)
  target_compile_definitions(tensa_lua_picture_batch PRIVATE HAS_IMAGE_FILES)
endif()
