# For add_subdirectory and FetchContent. The tool is a build of its own: the user's flags, toolchain and warnings
# stay out of it, it runs on the build host, and nobody who does not use it pays for it or needs its libraries.
include("${PROJECT_SOURCE_DIR}/cmake/Modules/CudaPortable.cmake")
if(TARGET CudaPortable::cli)
  return()
endif()
_cuda_portable_import_tool("${PROJECT_BINARY_DIR}/tool/bin/cuda-portable")
if(CUDA_PORTABLE_CLI)
  return()
endif()

set(tool_options -DCMAKE_BUILD_TYPE=Release)
set(tool_environment --unset=CMAKE_TOOLCHAIN_FILE --unset=CMAKE_GENERATOR --unset=MAKEFLAGS --unset=MAKELEVEL)
if(CMAKE_GENERATOR MATCHES "Ninja")
  list(APPEND tool_options -G Ninja "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}")
endif()
if(CMAKE_CROSSCOMPILING)
  list(APPEND tool_environment --unset=CXX --unset=CXXFLAGS --unset=LDFLAGS)
else()
  string(REPLACE ";" "$<SEMICOLON>" prefixes "${CMAKE_PREFIX_PATH}")
  list(APPEND tool_options "-DCMAKE_PREFIX_PATH=${prefixes}")
  if(CMAKE_CXX_COMPILER)
    list(APPEND tool_options "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}")
  endif()
endif()
file(GLOB_RECURSE tool_sources "${PROJECT_SOURCE_DIR}/src/*" "${PROJECT_SOURCE_DIR}/data/*")
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set(
  in_environment
  "${CMAKE_COMMAND}"
  -E
  env
  ${tool_environment}
  "${CMAKE_COMMAND}"
)
add_custom_command(
  OUTPUT tool/bin/cuda-portable
  COMMAND ${in_environment} -S "${PROJECT_SOURCE_DIR}" -B tool --log-level=WARNING ${tool_options}
  COMMAND ${in_environment} --build tool --target cli --parallel ${cores}
  COMMAND "${CMAKE_COMMAND}" -E touch_nocreate tool/bin/cuda-portable
  DEPENDS ${tool_sources}
  COMMENT "Building cuda-portable for this machine"
  VERBATIM
)
add_custom_target(cuda_portable_tool DEPENDS tool/bin/cuda-portable)
add_dependencies(CudaPortable::cli cuda_portable_tool)
