# The CTest tests of a verified target.

# Gives the text of scripts/<name>.cmake, which is read while testing or installing.
function(_cuda_portable_ctest_script out name)
  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/scripts/${name}.cmake" text)
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Gives the kinds of test that `target` can have with no program to run: none for objects that only others link.
function(_cuda_portable_test_kinds out target)
  get_target_property(type ${target} TYPE)
  set(kinds fatbin ptxas load load_jit)
  if(type STREQUAL "OBJECT_LIBRARY")
    set(kinds "")
    foreach(form IN ITEMS PTX CUBIN FATBIN)
      get_target_property(is_compiled_so ${target} CUDA_${form}_COMPILATION)
      if(is_compiled_so)
        set(kinds fatbin)
      endif()
    endforeach()
  endif()
  set(${out} "${kinds}" PARENT_SCOPE)
endfunction()

# Gives CUDA_PORTABLE_LAUNCHER as a list of words.
function(_cuda_portable_launcher_words out launcher)
  set(words "")
  if(launcher)
    _cuda_portable_remember(has_launcher TRUE)
    set(words "${launcher}")
    if(NOT launcher MATCHES ";" AND NOT EXISTS "${launcher}")
      separate_arguments(words NATIVE_COMMAND "${launcher}")
    endif()
  endif()
  set(${out} "${words}" PARENT_SCOPE)
endfunction()

# Registers, in the current directory, the tests of these `kinds` that `target` does not have yet. Under
# CUDA_PORTABLE_TESTS=OFF they are only noted, for cuda_install_tests. The run_as tests, one for each plain PTX, need
# both a plan and the run tests, and come with whichever is second.
function(_cuda_portable_add_tests target kinds)
  _cuda_portable_property(registered ${target} _CUDA_PORTABLE_TESTS)
  if("${registered};${kinds}" MATCHES "run_jit" AND NOT registered MATCHES "run_as_")
    _cuda_portable_property(images ${target} CUDA_PORTABLE_IMAGES)
    if(NOT images)
      _cuda_portable_property(held_to ${target} _CUDA_PORTABLE_HELD_TO)
      _cuda_portable_recall(images plan_${held_to}_images)
    endif()
    list(FILTER images INCLUDE REGEX "^compute_[0-9]+$")
    list(TRANSFORM images REPLACE "^compute_" "run_as_")
    list(APPEND kinds ${images})
  endif()
  list(REMOVE_ITEM kinds ${registered} "")
  if(NOT kinds)
    return()
  endif()
  list(APPEND registered ${kinds})
  _cuda_portable_give(${target} _CUDA_PORTABLE_TESTS "${registered}")
  _cuda_portable_enlist(${target} "${kinds}")
  if(NOT CUDA_PORTABLE_TESTS AND NOT "${CUDA_PORTABLE_TESTS}" STREQUAL "")
    return()
  endif()

  # Most targets get the same tests, so the code is made once and kept as a function.
  get_target_property(directory ${target} BINARY_DIR)
  if(directory STREQUAL CMAKE_CURRENT_BINARY_DIR)
    set(directory "")
  endif()
  get_target_property(timeout ${target} _CUDA_PORTABLE_TIMEOUT)
  get_target_property(emulator ${target} _CUDA_PORTABLE_EMULATOR)
  _cuda_portable_program_code(program ${target} [["$<TARGET_FILE:${target}>"]])
  string(
    MD5 id
    "${kinds}|${timeout}|${emulator}|${program}|${directory}|${CMAKE_CURRENT_FUNCTION_LIST_DIR}|\
${CUDA_PORTABLE_REQUIRE_GPU}|${CUDA_PORTABLE_SHARE_GPUS}|${CUDA_PORTABLE_ESTIMATE_JIT}|${CUDA_PORTABLE_LAUNCHER}"
  )
  if(NOT COMMAND _cuda_portable_add_tests_${id})
    _cuda_portable_define_test_adder(_cuda_portable_add_tests_${id} ${target} "${kinds}" "${program}")
  endif()
  _cuda_portable_take_step(${target} _cuda_portable_add_tests_${id})
endfunction()

# Defines the function `name`, which takes a target like `target` and adds its tests.
function(_cuda_portable_define_test_adder name target kinds program)
  _cuda_portable_build_tool_by_default()
  _cuda_portable_recall(tool tool)
  _cuda_portable_launcher_words(launcher "${CUDA_PORTABLE_LAUNCHER}")
  _cuda_portable_property(emulator ${target} _CUDA_PORTABLE_EMULATOR)
  set(variables "")
  foreach(variable IN ITEMS tool launcher emulator)
    _cuda_portable_append_argument(variables "${variables}set(${variable}" "${${variable}}")
    string(APPEND variables ")\n")
  endforeach()
  _cuda_portable_test_code(code ${target} "${kinds}" "\${emulator} ${program}" FALSE)
  list(TRANSFORM kinds PREPEND [[${target}.]])
  cmake_language(
    EVAL CODE
      "function(${name} target)
      set_property(GLOBAL APPEND PROPERTY _cuda_portable_test_directories \"\${CMAKE_CURRENT_BINARY_DIR}\")
      set_property(DIRECTORY APPEND PROPERTY _cuda_portable_tests \"${kinds}\")
      get_target_property(plan \${target} _CUDA_PORTABLE_PLAN_FILE)
      ${variables}${code}
    endfunction()"
  )
endfunction()
