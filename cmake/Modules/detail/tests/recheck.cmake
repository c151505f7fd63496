# Checks a binary again when a shared library that it loads is replaced. The build relinks only for those that the link
# names, and which others it loads is known only once it is linked. So each check notes them beside its plan, and one
# step at the end of the default build depends on all of those.

# Gives whether the tool takes --recheck. One that came with an older copy, or through CUDA_PORTABLE_CLI, may not.
function(_cuda_portable_tool_rechecks out)
  _cuda_portable_recall(tool tool)
  _cuda_portable_recall(is_fitting has_fitting_tool)
  if(is_fitting AND CUDA_PORTABLE_CLI)
    _cuda_portable_validate_tool(is_fitting "${tool}")
  endif()
  set(${out} "${is_fitting}" PARENT_SCOPE)
endfunction()

# Adds that step, the target cuda_portable_recheck, if any of `targets` is a checked binary that links something.
function(_cuda_portable_add_recheck targets)
  set(plans "")
  set(built_by_default "")
  foreach(target IN LISTS targets)
    get_target_property(plan_file ${target} _CUDA_PORTABLE_PLAN_FILE)
    get_target_property(links ${target} LINK_LIBRARIES)
    get_target_property(type ${target} TYPE)
    if(plan_file AND links AND type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
      string(APPEND plans "${plan_file}\n")
      _cuda_portable_is_excluded(is_excluded ${target})
      if(NOT is_excluded)
        list(APPEND built_by_default ${target})
      endif()
    endif()
  endforeach()
  if(NOT built_by_default OR WIN32)
    return()
  endif()
  _cuda_portable_tool_rechecks(can_recheck)
  if(NOT can_recheck)
    return()
  endif()
  _cuda_portable_recall(tool tool)
  _cuda_portable_recall(ending plan_ending)
  string(REPLACE .plan.json .txt list "${CMAKE_BINARY_DIR}/CudaPortable/recheck${ending}")
  file(GENERATE OUTPUT "${list}" CONTENT "${plans}")
  add_custom_command(
    OUTPUT "${list}.done"
    COMMAND "${tool}" verify --recheck "${list}"
    DEPENDS "${list}"
    DEPFILE "${list}.d"
    COMMENT "Looking for replaced libraries"
    VERBATIM
  )
  add_custom_target(cuda_portable_recheck ALL DEPENDS "${list}.done")
  add_dependencies(cuda_portable_recheck ${built_by_default})
  if(TARGET cuda_portable_tool)
    add_dependencies(cuda_portable_recheck cuda_portable_tool)
  endif()
endfunction()
