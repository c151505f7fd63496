# The tool as a target, and the check that runs it after each link.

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
