# The library that `build` preloads. It enters every process of a build, so it brings no sanitizer and no C++ runtime.
if(WIN32)
  _cuda_portable_embed(build_preload "${CMAKE_CURRENT_BINARY_DIR}/no_module" "${CMAKE_CURRENT_BINARY_DIR}/no_module")
  return()
endif()
add_library(build_preload MODULE "${CMAKE_CURRENT_LIST_DIR}/preload.cpp")
target_compile_features(build_preload PRIVATE cxx_std_20)
target_include_directories(build_preload PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(
  build_preload
  PRIVATE -fno-sanitize=all -fno-exceptions -U_GLIBCXX_ASSERTIONS -O2 -g0
)
target_link_options(build_preload PRIVATE -fno-sanitize=all -s LINKER:--as-needed)
target_link_libraries(build_preload PRIVATE cuda_portable_warnings ${CMAKE_DL_LIBS})
_cuda_portable_embed(build_preload "$<TARGET_FILE:build_preload>" build_preload)
