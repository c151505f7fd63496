# The tool, the check after each link, and the CTest tests.
include("${CMAKE_CURRENT_LIST_DIR}/tool.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/build_check.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/recheck.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/settings.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/files.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/test_code.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ctest.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/resource_groups.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/bundles.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/marks.cmake")

# Declares this topic's cache entries.
function(_cuda_portable_declare_test_options)
  option(CUDA_PORTABLE_REQUIRE_GPU "Fail GPU tests, instead of skipping them, without a GPU" OFF)
  option(CUDA_PORTABLE_REQUIRE_TOOL "Stop configuring if there is no cuda-portable to verify binaries" OFF)
  option(CUDA_PORTABLE_ESTIMATE_JIT "Have the .ptxas tests time the JIT at first start, which is slow" OFF)
endfunction()

# Runs as each directory ends.
function(_cuda_portable_end_tests_of_directory)
  _cuda_portable_note_project_resources()
endfunction()

# Runs when configuring ends, after the plan files of `targets` are written.
function(_cuda_portable_finish_tests targets)
  _cuda_portable_add_recheck("${targets}")
  _cuda_portable_finish_check_targets()
  _cuda_portable_project_generates_resources(generates_resources)
  _cuda_portable_finish_marks(${generates_resources})
  _cuda_portable_arrange_gpu_sharing(${generates_resources})
  _cuda_portable_finish_installed_tests()
endfunction()
