# Applies CudaPortable to every CUDA target of a project that knows nothing of it:
#
#   cmake -DCMAKE_PROJECT_TOP_LEVEL_INCLUDES=<this file> -DCUDA_PORTABLE_GPUS="A100;H100" ...
#
# With -DCUDA_PORTABLE_ADOPT=verify it changes no flag and only checks the binaries. With -DCUDA_PORTABLE_AUDIT=ON it
# only reports. The manual is docs/adopting.md.
if(COMMAND _cuda_portable_adopt_directory)
  return()
elseif(CMAKE_VERSION VERSION_LESS 3.25)
  message(FATAL_ERROR " CudaPortable: adopting a project needs CMake 3.25 or newer; this is ${CMAKE_VERSION}.")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.25...4.4)

if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/CudaPortableConfig.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/CudaPortableConfig.cmake")
else()
  include("${CMAKE_CURRENT_LIST_DIR}/CudaPortable.cmake")
  if(CUDA_PORTABLE_CLI)
    _cuda_portable_import_tool("")
  endif()
endif()
_cuda_portable_recall(_cuda_portable_folder folder)
include("${_cuda_portable_folder}/detail/adopt/index.cmake")

# Now, before the project can overwrite what the builder gave.
_cuda_portable_find_builder_architectures()
_cuda_portable_adoption_mode(_cuda_portable_mode)
if(NOT _cuda_portable_mode STREQUAL "audit" AND ("${CUDA_PORTABLE_TESTS}" STREQUAL "" OR CUDA_PORTABLE_TESTS))
  enable_testing()
endif()
if(_cuda_portable_mode STREQUAL "plan")
  _cuda_portable_put_builders_flags_aside()
  cuda_remove_architecture_flags()
  function(add_definitions)
    _cuda_portable_add_definitions("${ARGV}")
  endfunction()
  variable_watch(CMAKE_CUDA_ARCHITECTURES_NATIVE _cuda_portable_answer_native)
  # CMake would report a hard-coded list that the toolkit rejects as a broken compiler.
  if(NOT CMAKE_USER_MAKE_RULES_OVERRIDE_CUDA)
    set(CMAKE_USER_MAKE_RULES_OVERRIDE_CUDA "${CMAKE_CURRENT_LIST_DIR}/detail/adopt/try_compile.cmake")
  endif()
endif()
cmake_policy(POP)
