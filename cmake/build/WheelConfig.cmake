# pip installs this file beside the environment's bin folder, where find_package looks while that is on PATH. The package
# itself lies among the Python modules, and the environment's cuda-portable knows where.
find_program(
  _cuda_portable_launcher
  cuda-portable
  PATHS "${CMAKE_CURRENT_LIST_DIR}/../../.."
  PATH_SUFFIXES bin Scripts
  NO_DEFAULT_PATH
  NO_CMAKE_FIND_ROOT_PATH
  REQUIRED
)
execute_process(
  COMMAND "${_cuda_portable_launcher}" --cmake-dir
  OUTPUT_VARIABLE _cuda_portable_folder
  OUTPUT_STRIP_TRAILING_WHITESPACE
  RESULT_VARIABLE _cuda_portable_failed
)
# NO_CACHE and COMMAND_ERROR_IS_FATAL are newer than CMake 3.18.
unset(_cuda_portable_launcher CACHE)
if(_cuda_portable_failed)
  message(FATAL_ERROR " CudaPortable: the environment's cuda-portable does not run: ${_cuda_portable_failed}")
endif()
include("${_cuda_portable_folder}/CudaPortableConfig.cmake")
