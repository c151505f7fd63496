# Gives every CUDA target of the calling project() the plan and the driver floor, and every binary the post-build check.
# A parent project's choice replaces these defaults. Without GPUS, those of pyproject.toml count. Its keywords are in
# docs/cmake.md.
function(cuda_portable_project)
  cmake_parse_arguments(
    PARSE_ARGV
    0
    arg
    "NO_VERIFY;SUBPROJECTS"
    "DRIVER;MINIMUM;ARCHITECTURES_FROM;CAPABILITIES_VARIABLE"
    "GPUS;PTX"
  )
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    _cuda_portable_report(
      FATAL_ERROR "cuda_portable_project: unknown keyword '${arg_UNPARSED_ARGUMENTS}'."
      "The keywords are: GPUS, DRIVER, PTX, MINIMUM, NO_VERIFY, ARCHITECTURES_FROM, CAPABILITIES_VARIABLE, SUBPROJECTS."
    )
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    _cuda_portable_report(FATAL_ERROR "cuda_portable_project: a value is missing after ${arg_KEYWORDS_MISSING_VALUES}.")
  elseif(NOT PROJECT_BINARY_DIR)
    _cuda_portable_report(FATAL_ERROR "cuda_portable_project must come after project().")
  endif()
  # Before any variable of ours can hide the project's.
  set(own_list "${${arg_ARCHITECTURES_FROM}}")
  if(arg_ARCHITECTURES_FROM STREQUAL "CMAKE_CUDA_ARCHITECTURES")
    _cuda_portable_chosen_architectures(own_list "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  if("DRIVER" IN_LIST ARGV)
    _cuda_portable_check_driver_version("${arg_DRIVER}" "cuda_portable_project(DRIVER)")
  endif()
  if(NOT DEFINED arg_GPUS)
    _cuda_portable_read_pyproject(arg_GPUS driver)
    if(NOT DEFINED arg_DRIVER)
      set(arg_DRIVER "${driver}")
    endif()
  endif()
  set(minimum "")
  if("MINIMUM" IN_LIST ARGV)
    _cuda_portable_parse_minimum(minimum "${arg_MINIMUM}" cuda_portable_project)
  endif()
  _cuda_portable_declare_project(
    gpus "${arg_GPUS}" driver "${arg_DRIVER}" ptx "${arg_PTX}" minimum "${minimum}" no_verify ${arg_NO_VERIFY}
    subprojects ${arg_SUBPROJECTS} option "${arg_ARCHITECTURES_FROM}" option_value "${own_list}"
  )
  # A project may enable CUDA later, or only under an option. Otherwise a mistake is best reported at its own line.
  if(CMAKE_CUDA_COMPILER_ID AND NOT "${arg_GPUS}${own_list}" STREQUAL "")
    _cuda_portable_plan_for(plan "" "" FALSE)
  endif()
  if(DEFINED arg_CAPABILITIES_VARIABLE)
    _cuda_portable_project_capabilities(capabilities)
    set(${arg_CAPABILITIES_VARIABLE} "${capabilities}" PARENT_SCOPE)
  endif()
endfunction()
