# The table [tool.cuda-portable] of a project's pyproject.toml. The tool reads it, since CMake knows no TOML.

# Gives the GPUs and the driver that the table names; both are empty if the current project has none.
function(_cuda_portable_read_pyproject out_gpus out_driver)
  set(${out_gpus} "" PARENT_SCOPE)
  set(${out_driver} "" PARENT_SCOPE)
  set(file "${PROJECT_SOURCE_DIR}/pyproject.toml")
  if(NOT EXISTS "${file}")
    return()
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(STRINGS "${file}" headings REGEX "^ *([[].*)?[Cc][Uu][Dd][Aa][-_. ]?[Pp]ortable[\"']? *[].=]")
  if(headings STREQUAL "")
    return()
  endif()
  _cuda_portable_find_tool(tool)
  if(NOT EXISTS "${tool}")
    _cuda_portable_report(
      WARNING "the GPUs and the driver in ${file} are not read, since that takes an installed cuda-portable."
      "Fix: install it, or give cuda_portable_project the keywords GPUS and DRIVER."
    )
    return()
  endif()
  execute_process(
    COMMAND "${tool}" settings
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    OUTPUT_VARIABLE json
    ERROR_VARIABLE cause
    ERROR_STRIP_TRAILING_WHITESPACE
    RESULT_VARIABLE failed
  )
  if(failed)
    _cuda_portable_report(FATAL_ERROR "cannot use pyproject.toml: ${cause}")
  endif()
  _cuda_portable_json_strings(gpus "${json}" gpus)
  string(JSON driver GET "${json}" driver)
  set(${out_gpus} "${gpus}" PARENT_SCOPE)
  set(${out_driver} "${driver}" PARENT_SCOPE)
endfunction()
