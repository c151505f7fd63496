# Keeps what cuda_portable_project was told. A project is known by its PROJECT_BINARY_DIR. A guest is a project that
# made that call and is not the top level: it warns where a guard would refuse, since the choice was not its own.

# Remembers the keywords for the current project. The arguments are <field> <value> pairs.
function(_cuda_portable_declare_project)
  _cuda_portable_read_project(earlier "${PROJECT_BINARY_DIR}")
  if(earlier_is_declared)
    _cuda_portable_report(
      FATAL_ERROR "cuda_portable_project was already called for the project ${PROJECT_NAME}."
      "Fix: keep one call. A target that differs can say so with cuda_target_architectures."
    )
  endif()
  string(COMPARE NOTEQUAL "${PROJECT_BINARY_DIR}" "${CMAKE_BINARY_DIR}" is_guest)
  _cuda_portable_remember("project_${PROJECT_BINARY_DIR}_is_declared" TRUE)
  _cuda_portable_remember("project_${PROJECT_BINARY_DIR}_is_guest" ${is_guest})
  math(EXPR last "${ARGC} - 2")
  foreach(index RANGE 0 ${last} 2)
    math(EXPR next "${index} + 1")
    _cuda_portable_remember("project_${PROJECT_BINARY_DIR}_${ARGV${index}}" "${ARGV${next}}")
  endforeach()
  _cuda_portable_hook_directory("${PROJECT_BINARY_DIR}")
endfunction()

# Sets <prefix>_<field> for is_declared, is_guest and each keyword of `project`; all are empty if it made no call.
# ARCHITECTURES_FROM gives two: `option` is the variable's name, and `option_value` what it held.
function(_cuda_portable_read_project prefix project)
  foreach(
    field
    IN
    ITEMS is_declared is_guest gpus driver ptx minimum no_verify subprojects option option_value
  )
    _cuda_portable_recall(value "project_${project}_${field}")
    set(${prefix}_${field} "${value}" PARENT_SCOPE)
  endforeach()
endfunction()

# Gives the compute capability, such as 80, that `text` names as the MINIMUM of the public function `caller`.
function(_cuda_portable_parse_minimum out text caller)
  string(TOLOWER "${text}" key)
  if(NOT key MATCHES "^(sm_?|cc)?([1-9][0-9]?)[.]?([0-9])$")
    _cuda_portable_report(FATAL_ERROR "${caller}: MINIMUM takes a compute capability such as 8.0, not '${text}'.")
  endif()
  set(${out} ${CMAKE_MATCH_2}${CMAKE_MATCH_3} PARENT_SCOPE)
endfunction()
