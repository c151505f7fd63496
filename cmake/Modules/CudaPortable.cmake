# Defines CudaPortable's functions. They keep these policies whatever the including project has set.
#
# In the comments of this package `out` and `out_*` name the caller's variables that a function sets.
set(_cuda_portable_this_version 0.3.0)
if(CMAKE_VERSION VERSION_LESS 3.25)
  include("${CMAKE_CURRENT_LIST_DIR}/detail/old_cmake.cmake")
  return()
endif()

# An older copy must define nothing, so this stands before any function. See detail/core/copies.cmake.
set_property(GLOBAL PROPERTY _cuda_portable_version_included_last ${_cuda_portable_this_version})
get_property(_cuda_portable_earlier GLOBAL PROPERTY _cuda_portable_version)
if(NOT _cuda_portable_earlier AND COMMAND cuda_target_architectures)
  set(_cuda_portable_earlier 0.1.0)
elseif(_cuda_portable_earlier AND NOT _cuda_portable_earlier VERSION_LESS _cuda_portable_this_version)
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.25...4.4)

include("${CMAKE_CURRENT_LIST_DIR}/detail/index.cmake")
_cuda_portable_take_charge(${_cuda_portable_this_version} "${CMAKE_CURRENT_LIST_DIR}" "${_cuda_portable_earlier}")

if(NOT CMAKE_SCRIPT_MODE_FILE)
  set(CUDA_PORTABLE_GPUS "" CACHE STRING "GPUs to build for, in place of those that the project names")
  set(CUDA_PORTABLE_DRIVER "" CACHE STRING "The oldest driver, in place of the one that the project names")
  set(CUDA_PORTABLE_PTX "" CACHE STRING "Further PTX to embed: ALL, or compute capabilities")
  option(CUDA_PORTABLE_ALLOW_NATIVE "Let native stand for the GPUs of this machine" OFF)
  option(CUDA_PORTABLE_ALLOW_ARCH_SPECIFIC "Allow architectures such as 90a on whole targets" OFF)
  set(CUDA_PORTABLE_TESTS "" CACHE STRING "ON or OFF: whether every project registers its tests")
  _cuda_portable_declare_test_options()
  _cuda_portable_import_preflight()
  _cuda_portable_hook_directories()
endif()
cmake_policy(POP)
