# The post-build check and the CTest tests.

function(_cuda_portable_import_tool default_path)
  if(TARGET CudaPortable::cli)
    return()
  endif()
  set(path "${default_path}")
  if(CUDA_PORTABLE_CLI)
    set(path "${CUDA_PORTABLE_CLI}")
    if(NOT IS_ABSOLUTE "${path}" OR NOT EXISTS "${path}")
      _cuda_portable_report(FATAL_ERROR "CUDA_PORTABLE_CLI must be the absolute path of cuda-portable; '${path}' is not.")
    endif()
  endif()
  cmake_path(NORMAL_PATH path)
  add_executable(CudaPortable::cli IMPORTED GLOBAL)
  set_property(TARGET CudaPortable::cli PROPERTY IMPORTED_LOCATION "${path}")
  set_property(GLOBAL PROPERTY _cuda_portable_tool "${path}")
endfunction()

# Appends `text` to the CMake code in `variable` as one argument, whatever it holds.
function(_cuda_portable_append_argument variable text)
  set(fence "=")
  while("${text}]" MATCHES "]${fence}]")
    string(APPEND fence "=")
  endwhile()
  # A bracket argument drops the newline that opens it.
  set(${variable} "${${variable}} [${fence}[\n${text}]${fence}]" PARENT_SCOPE)
endfunction()

function(_cuda_portable_add_build_check target tool plan_file)
  set(
    check
    "${tool}"
    verify
    --after-build
    --plan
    "${plan_file}"
    --plan-id
    "$<TARGET_PROPERTY:${target},_CUDA_PORTABLE_PLAN_ID>"
  )
  get_target_property(directory ${target} BINARY_DIR)
  if(directory STREQUAL CMAKE_CURRENT_BINARY_DIR)
    add_custom_command(TARGET ${target} POST_BUILD COMMAND ${check} VERBATIM)
  else()
    # CMake takes a POST_BUILD step only from the target's own directory.
    set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}$<CONFIG>.verified")
    add_custom_command(
      OUTPUT "${stamp}"
      COMMAND ${check}
      COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
      DEPENDS ${target} "${plan_file}"
      COMMENT "Checking the device code of ${target}"
      VERBATIM
    )
    add_custom_target(${target}_verify DEPENDS "${stamp}")
    set_property(
      TARGET ${target}_verify
      PROPERTY EXCLUDE_FROM_ALL "$<BOOL:$<TARGET_PROPERTY:${target},EXCLUDE_FROM_ALL>>"
    )
  endif()
  if(TARGET cuda_portable_tool)
    add_dependencies(${target} cuda_portable_tool)
  endif()
endfunction()

# Sets `out` to CMake code that adds tests. `kinds` are their suffixes; `program` is the command to run, as code.
# `tool`, `launcher` and `plan` are code too. An installed test file has no NAME and COMMAND keywords.
function(
  _cuda_portable_test_code
  out
  target
  kinds
  tool
  launcher
  plan
  program
  is_installed
)
  get_property(timeout TARGET ${target} PROPERTY _CUDA_PORTABLE_TIMEOUT)
  set(options "--plan ${plan}")
  if(CUDA_PORTABLE_REQUIRE_GPU)
    string(APPEND options " --require-gpu")
  endif()
  set(properties "SKIP_RETURN_CODE 77")
  set(run_options "")
  if(timeout)
    # The tool stops the program itself and says so; CTest's limit is for the tool.
    math(EXPR with_grace "${timeout} + 30")
    string(APPEND properties " TIMEOUT ${with_grace}")
    get_property(run_options TARGET ${target} PROPERTY _CUDA_PORTABLE_TIMEOUT_OPTION)
  endif()
  set(code "")
  set(cpu_tests "")
  set(gpu_tests "")
  foreach(kind IN LISTS kinds)
    if(kind MATCHES "^(load|run)(_jit|_as_)?(.*)$")
      string(REPLACE "_jit" "--jit" mode "${CMAKE_MATCH_2}${CMAKE_MATCH_3}")
      string(REPLACE "_as_" "--as " mode "${mode}")
      set(command "${launcher} ${tool} ${CMAKE_MATCH_1} ${mode} ${options}")
      if(CMAKE_MATCH_1 STREQUAL "run")
        string(APPEND command " ${run_options} -- ${program}")
      endif()
      string(APPEND gpu_tests " ${target}.${kind}")
    else()
      string(REPLACE fatbin verify verb ${kind})
      set(command "${tool} ${verb} --plan ${plan}")
      string(APPEND cpu_tests " ${target}.${kind}")
    endif()
    if(is_installed)
      string(APPEND code "add_test(${target}.${kind} ${command})\n")
    else()
      string(APPEND code "add_test(NAME ${target}.${kind} COMMAND ${command})\n")
    endif()
  endforeach()
  if(cpu_tests)
    string(APPEND code "set_tests_properties(${cpu_tests} PROPERTIES LABELS cuda-portable ${properties})\n")
  endif()
  if(NOT DEFINED CUDA_PORTABLE_SHARE_GPUS OR CUDA_PORTABLE_SHARE_GPUS)
    string(APPEND properties " RESOURCE_GROUPS gpus:1")
  endif()
  if(gpu_tests)
    string(APPEND code "set_tests_properties(${gpu_tests} PROPERTIES LABELS \"cuda-portable;gpu\" ${properties})\n")
  endif()
  set(${out} "${code}" PARENT_SCOPE)
endfunction()

function(_cuda_portable_add_tests target kinds)
  get_property(tool GLOBAL PROPERTY _cuda_portable_tool)
  get_property(plan_file TARGET ${target} PROPERTY _CUDA_PORTABLE_PLAN_FILE)
  get_property(program TARGET ${target} PROPERTY _CUDA_PORTABLE_PROGRAM)
  set(launcher "")
  if(CUDA_PORTABLE_LAUNCHER)
    set(launcher [[${launcher_words}]])
    set(launcher_words "${CUDA_PORTABLE_LAUNCHER}")
    if(NOT CUDA_PORTABLE_LAUNCHER MATCHES ";" AND NOT EXISTS "${CUDA_PORTABLE_LAUNCHER}")
      separate_arguments(launcher_words UNIX_COMMAND "${CUDA_PORTABLE_LAUNCHER}")
    endif()
  endif()
  get_property(emulator TARGET ${target} PROPERTY _CUDA_PORTABLE_EMULATOR)
  _cuda_portable_test_code(code ${target} "${kinds}" [["${tool}"]] "${launcher}" [["${plan_file}"]] "\${emulator} ${program}" FALSE)
  cmake_language(EVAL CODE "${code}")
  set_property(TARGET ${target} APPEND PROPERTY _CUDA_PORTABLE_TESTS ${kinds})
endfunction()

# Needs both the plan and cuda_verify_fatbin, so whichever comes second calls it.
function(_cuda_portable_add_rehearsal_tests target)
  get_property(kinds TARGET ${target} PROPERTY _CUDA_PORTABLE_TESTS)
  get_property(images TARGET ${target} PROPERTY CUDA_PORTABLE_IMAGES)
  if("run" IN_LIST kinds AND images AND NOT kinds MATCHES "run_as_")
    list(FILTER images INCLUDE REGEX "^compute_[0-9]+$")
    list(TRANSFORM images REPLACE "^compute_" "run_as_")
    _cuda_portable_add_tests(${target} "${images}")
  endif()
endfunction()

# Lets `ctest -j` find the GPUs when it starts. A project whose own tests use resources keeps that job for itself.
function(_cuda_portable_arrange_gpu_sharing)
  get_property(directories GLOBAL PROPERTY _cuda_portable_test_directories)
  get_property(has_own_resources GLOBAL PROPERTY _cuda_portable_project_uses_resources)
  if(NOT directories OR has_own_resources OR CUDA_PORTABLE_LAUNCHER)
    return()
  endif()
  get_property(tool GLOBAL PROPERTY _cuda_portable_tool)
  set(arguments "")
  _cuda_portable_append_argument(arguments "${tool}")
  _cuda_portable_append_argument(arguments "${CMAKE_BINARY_DIR}/CudaPortable")
  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/share_gpus.cmake" code)
  set(script "${CMAKE_BINARY_DIR}/CudaPortable/share_gpus.cmake")
  file(WRITE "${script}" "${code}_cuda_portable_share_gpus(${arguments})\n")
  list(REMOVE_DUPLICATES directories)
  foreach(directory IN LISTS directories)
    set_property(DIRECTORY "${directory}" APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
  endforeach()
endfunction()

function(_cuda_portable_note_project_resources)
  get_property(tests DIRECTORY PROPERTY TESTS)
  list(FILTER tests EXCLUDE REGEX "[.](fatbin|ptxas|load|load_jit|run|run_jit|run_as_[0-9]+)$")
  foreach(test IN LISTS tests)
    get_test_property("${test}" RESOURCE_GROUPS groups)
    if(groups)
      set_property(GLOBAL PROPERTY _cuda_portable_project_uses_resources TRUE)
      return()
    endif()
  endforeach()
endfunction()
