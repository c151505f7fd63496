# The public functions for a CMake older than 3.25. They leave the build as it would be without this package.
if(COMMAND cuda_portable_project)
  return()
endif()

# Stops configuring, since the build cannot do without `what`.
function(_cuda_portable_require_new_cmake what)
  message(FATAL_ERROR " CudaPortable: ${what} needs CMake 3.25 or newer; this is ${CMAKE_VERSION}.")
endfunction()

# The same if the `arguments` of the function `caller` hold one of the `keywords`, a pattern.
function(_cuda_portable_refuse_keywords caller keywords arguments)
  if(";${arguments};" MATCHES ";(${keywords});")
    _cuda_portable_require_new_cmake("${caller}(${CMAKE_MATCH_1})")
  endif()
endfunction()

if(CUDA_PORTABLE_REQUIRE_TOOL)
  _cuda_portable_require_new_cmake(CUDA_PORTABLE_REQUIRE_TOOL)
endif()
message(STATUS "CudaPortable: nothing is planned or checked, since that needs CMake 3.25; this is ${CMAKE_VERSION}")

function(cuda_target_architectures)
  _cuda_portable_refuse_keywords(cuda_target_architectures "SOURCES|ALLOW_ARCH_SPECIFIC|OUTPUT_VARIABLE" "${ARGV}")
endfunction()

function(cuda_require_driver_floor)
  _cuda_portable_refuse_keywords(cuda_require_driver_floor OUTPUT_VARIABLE "${ARGV}")
endfunction()

function(cuda_portable_project)
endfunction()

function(cuda_remove_architecture_flags)
endfunction()

function(cuda_verify_fatbin)
endfunction()

function(cuda_mark_gpu_tests)
endfunction()

function(cuda_install_tests)
endfunction()
