if(CMAKE_VERSION VERSION_LESS 3.25 AND NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/Modules/CudaPortable.cmake)
  return()
endif()
cmake_minimum_required(VERSION 3.25...4.4)
file(STRINGS cmake/Modules/CudaPortable.cmake version REGEX "^set[(]_cuda_portable_this_version ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(
  CudaPortable
  VERSION ${version}
  DESCRIPTION "Holds CUDA builds to the GPUs and drivers they are meant for"
  LANGUAGES NONE
)

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/build/Embedded.cmake)
  return()
endif()

option(CUDA_PORTABLE_BUILD_TOOL "Build cuda-portable, which cuda_verify_fatbin needs" ON)
option(CUDA_PORTABLE_BUILD_TESTS "Build CudaPortable's own tests" OFF)

if(CUDA_PORTABLE_BUILD_TOOL)
  enable_language(CXX)
  # There are no modules, and a source that is scanned for them leaves its unity file.
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE Release)
  endif()
  # Where scripts/bootstrap puts what the system lacks.
  list(APPEND CMAKE_SYSTEM_PREFIX_PATH "${PROJECT_SOURCE_DIR}/.deps/libraries")
  add_subdirectory(src)
endif()
include(cmake/build/Install.cmake)

# A cluster's preset builds and tests the demo for that cluster.
if(CUDA_PORTABLE_GPUS AND CUDA_PORTABLE_BUILD_TOOL)
  include(cmake/Modules/CudaPortable.cmake)
  _cuda_portable_import_tool("${PROJECT_BINARY_DIR}/bin/cuda-portable")
  add_custom_target(cuda_portable_tool DEPENDS cli)
  file(CONFIGURE OUTPUT in-tree/CudaPortableConfig.cmake CONTENT "# The functions are loaded already.\n")
  set(CudaPortable_DIR "${PROJECT_BINARY_DIR}/in-tree")
  enable_testing()
  add_subdirectory(test-projects/demo)
endif()

if(CUDA_PORTABLE_BUILD_TESTS OR CUDA_PORTABLE_BUILD_FUZZER)
  add_subdirectory(tests/fuzz EXCLUDE_FROM_ALL)
endif()
if(CUDA_PORTABLE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
