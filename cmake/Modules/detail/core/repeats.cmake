# Does the work of a call once for all the targets that get the same call, which halves the time to configure.
#
# A public function begins with _cuda_portable_try_repeat. If that has no record of a like call, the function does its
# work, changing the target only through _cuda_portable_give and _cuda_portable_take_step, and ends with
# _cuda_portable_keep_call. The record is a list of properties with their values, and a list of steps.

# Gives all that the work of any call may depend on, apart from its arguments and its target. A test requires every
# variable that the manual lists to be here. The folder tells apart two copies of the package.
function(_cuda_portable_circumstances out)
  get_cmake_property(is_declared "_cuda_portable_project_${PROJECT_BINARY_DIR}_is_declared")
  set(
    ${out}
    "${CMAKE_CURRENT_FUNCTION_LIST_DIR}|${PROJECT_BINARY_DIR}|${is_declared}|${CUDA_PORTABLE_GPUS}|${CUDA_PORTABLE_DRIVER}|\
${CUDA_PORTABLE_PTX}|${CUDA_PORTABLE_ALLOW_NATIVE}|${CUDA_PORTABLE_ALLOW_ARCH_SPECIFIC}|${CUDA_PORTABLE_TESTS}|\
${CUDA_PORTABLE_REQUIRE_TOOL}|${CUDA_PORTABLE_ESTIMATE_JIT}|${CUDA_PORTABLE_REQUIRE_GPU}|${CUDA_PORTABLE_LAUNCHER}|\
${CUDA_PORTABLE_SHARE_GPUS}|${CUDA_PORTABLE_CLI}"
    PARENT_SCOPE
  )
endfunction()

# Repeats for `target` what `request`, a function's name and arguments, did for a target like it, and gives nothing.
# If there was none, it starts a record, and gives the name to keep it under.
function(_cuda_portable_try_repeat out target request)
  if(NOT TARGET "${target}")
    set(${out} no-target PARENT_SCOPE)
    return()
  endif()
  # _CUDA_PORTABLE_REQUESTS stands for all the properties that we set.
  get_target_property(requests ${target} _CUDA_PORTABLE_REQUESTS)
  get_target_property(type ${target} TYPE)
  get_target_property(is_imported ${target} IMPORTED)
  get_target_property(architectures ${target} CUDA_ARCHITECTURES)
  get_target_property(emulator ${target} CROSSCOMPILING_EMULATOR)
  get_target_property(directory ${target} BINARY_DIR)
  string(COMPARE EQUAL "${directory}" "${CMAKE_CURRENT_BINARY_DIR}" is_here)
  _cuda_portable_circumstances(circumstances)
  string(
    MD5 digest
    "${request}|${circumstances}|${requests}|${type}|${is_imported}|${architectures}|${emulator}|${is_here}"
  )
  set(record call_${digest})

  get_cmake_property(properties _cuda_portable_${record}_properties)
  if(NOT properties)
    set_property(GLOBAL PROPERTY _cuda_portable_given "")
    set_property(GLOBAL PROPERTY _cuda_portable_recorded_steps "")
    set(${out} ${record} PARENT_SCOPE)
    return()
  endif()
  get_target_property(target ${target} NAME)
  foreach(property IN LISTS properties)
    get_property(value GLOBAL PROPERTY _cuda_portable_${record}_${property})
    set_property(TARGET ${target} PROPERTY ${property} "${value}")
  endforeach()
  set_property(GLOBAL APPEND PROPERTY _cuda_portable_targets ${target})
  get_property(steps GLOBAL PROPERTY _cuda_portable_${record}_steps)
  foreach(step IN LISTS steps)
    string(REPLACE " " ";" arguments "${step}")
    list(POP_FRONT arguments function)
    cmake_language(CALL ${function} ${target} ${arguments})
  endforeach()
  set(${out} "" PARENT_SCOPE)
endfunction()

# Sets a `property` of `target` to a `value` that would be the same for any target that got this call.
function(_cuda_portable_give target property value)
  set_property(TARGET ${target} PROPERTY ${property} "${value}")
  set_property(GLOBAL APPEND PROPERTY _cuda_portable_given ${property})
endfunction()

# Calls `function` with `target` and perhaps one more word, for what differs from one target to the next.
function(_cuda_portable_take_step target function)
  cmake_language(CALL ${function} ${target} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY _cuda_portable_recorded_steps "${function} ${ARGN}")
endfunction()

# Keeps the changes that were made to `target` as the `record` that _cuda_portable_try_repeat named.
function(_cuda_portable_keep_call record target)
  _cuda_portable_recall(properties given)
  _cuda_portable_recall(steps recorded_steps)
  list(REMOVE_DUPLICATES properties)
  foreach(property IN LISTS properties)
    _cuda_portable_property(value ${target} ${property})
    set_property(GLOBAL PROPERTY _cuda_portable_${record}_${property} "${value}")
  endforeach()
  set_property(GLOBAL PROPERTY _cuda_portable_${record}_properties "${properties}")
  set_property(GLOBAL PROPERTY _cuda_portable_${record}_steps "${steps}")
endfunction()
