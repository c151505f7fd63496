# Finds what the tool is built with, as the target cuda_portable_dependencies.
option(CUDA_PORTABLE_LINK_ARCHIVES "Link libarchive and ISA-L, instead of opening them when an archive is met" OFF)

foreach(package IN ITEMS fmt nlohmann_json CLI11)
  find_package(${package} CONFIG QUIET GLOBAL)
  if(NOT ${package}_FOUND)
    list(APPEND missing ${package})
  endif()
endforeach()
# Many distributions ship these two without CMake packages.
foreach(library IN ITEMS zstd lz4)
  find_path(${library}_INCLUDE_DIR ${library}.h)
  find_library(${library}_LIBRARY ${library})
  if(NOT ${library}_INCLUDE_DIR OR NOT ${library}_LIBRARY)
    list(APPEND missing ${library})
  endif()
endforeach()
find_package(LibArchive QUIET)
find_path(toml_INCLUDE_DIR toml++/toml.h)
# Optional elsewhere, but who installs a wheel wants wheels and pyproject.toml read.
if(NOT LibArchive_FOUND AND (SKBUILD OR CUDA_PORTABLE_LINK_ARCHIVES))
  list(APPEND missing libarchive)
endif()
if(NOT toml_INCLUDE_DIR AND SKBUILD)
  list(APPEND missing toml++)
endif()
if(missing)
  list(JOIN missing ", " missing)
  message(
    FATAL_ERROR
    "The cuda-portable tool needs the development files of: ${missing}. On Debian or Ubuntu: apt-get install "
    "libfmt-dev nlohmann-json3-dev libcli11-dev libzstd-dev liblz4-dev libarchive-dev libtomlplusplus-dev. Or configure "
    "with -DCUDA_PORTABLE_BUILD_TOOL=OFF for the CMake functions that need no tool."
  )
endif()
# Some compilers take -std=c++20 without having its library.
try_compile(
  has_cxx20
  SOURCE_FROM_CONTENT cxx20.cpp "#include <span>\n#include <thread>\nint main() { return sizeof(std::jthread) == 0; }"
  CXX_STANDARD 20
  NO_CACHE
)
if(NOT has_cxx20)
  message(FATAL_ERROR "The cuda-portable tool needs a compiler with C++20 and its library.")
endif()
find_package(Threads REQUIRED)

add_library(cuda_portable_dependencies INTERFACE)
target_include_directories(cuda_portable_dependencies SYSTEM INTERFACE "${zstd_INCLUDE_DIR}" "${lz4_INCLUDE_DIR}")

if(CUDA_PORTABLE_LINK_ARCHIVES)
  target_compile_definitions(cuda_portable_dependencies INTERFACE CUDA_PORTABLE_LINK_ARCHIVES)
  target_link_libraries(cuda_portable_dependencies INTERFACE LibArchive::LibArchive)
  # What a static libarchive stands on, and ISA-L.
  foreach(library IN ITEMS z bz2 lzma isal)
    find_library(${library}_LIBRARY ${library})
    if(${library}_LIBRARY)
      target_link_libraries(cuda_portable_dependencies INTERFACE "${${library}_LIBRARY}")
    endif()
  endforeach()
endif()
if(LibArchive_FOUND)
  target_include_directories(cuda_portable_dependencies SYSTEM INTERFACE ${LibArchive_INCLUDE_DIRS})
  target_compile_definitions(cuda_portable_dependencies INTERFACE CUDA_PORTABLE_HAS_LIBARCHIVE)
endif()

if(toml_INCLUDE_DIR)
  target_include_directories(cuda_portable_dependencies SYSTEM INTERFACE "${toml_INCLUDE_DIR}")
  target_compile_definitions(cuda_portable_dependencies INTERFACE CUDA_PORTABLE_HAS_TOML)
endif()

target_link_libraries(
  cuda_portable_dependencies
  INTERFACE nlohmann_json::nlohmann_json "${zstd_LIBRARY}" "${lz4_LIBRARY}" Threads::Threads ${CMAKE_DL_LIBS}
)
