# scripts/fuzz builds these with clang. This only gives editors and clang-tidy their flags.
file(GLOB targets CONFIGURE_DEPENDS *.c)
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL ${targets})
target_link_libraries(fuzz_targets PRIVATE tensa_headers dependency::Lua)
