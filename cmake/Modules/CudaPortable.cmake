# Defines CudaPortable's functions. They keep these policies whatever the including project has set.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.25...4.4)

foreach(
  _cuda_portable_file
  IN
  ITEMS
    detail/common
    detail/facts
    detail/gpu_names
    detail/compiler
    detail/selection
    detail/requests
    detail/planner
    detail/who_decides
    detail/floors
    detail/judge_driver
    detail/forward_compat
    detail/preflight
    detail/table
    detail/genex
    detail/flags
    detail/dependencies
    detail/guards
    detail/scope_settings
    detail/scoped_sources
    detail/libraries
    detail/plan_file
    detail/build_check
    detail/tests
    detail/resource_groups
    detail/finish
    cuda_target_architectures
    cuda_require_driver_floor
    cuda_verify_fatbin
    cuda_install_tests
    cuda_remove_architecture_flags
)
  include("${CMAKE_CURRENT_LIST_DIR}/${_cuda_portable_file}.cmake")
endforeach()
unset(_cuda_portable_file)

if(NOT CMAKE_SCRIPT_MODE_FILE)
  set(CUDA_PORTABLE_GPUS "" CACHE STRING "GPUs to build for, in place of those that the project names")
  set(CUDA_PORTABLE_DRIVER "" CACHE STRING "The oldest driver, in place of the one that the project names")
  set(CUDA_PORTABLE_PTX "" CACHE STRING "Further PTX to embed: ALL, or compute capabilities")
  option(CUDA_PORTABLE_ALLOW_NATIVE "Let native stand for the GPUs of this machine" OFF)
  option(CUDA_PORTABLE_REQUIRE_GPU "Fail GPU tests, instead of skipping them, without a GPU" OFF)
  _cuda_portable_import_preflight()
  _cuda_portable_hook_directories()
endif()
cmake_policy(POP)
