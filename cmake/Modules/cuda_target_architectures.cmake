# Builds targets for the named GPUs, always with trailing PTX; or some files for only some of them.
# Its keywords are in docs/cmake.md.
function(cuda_target_architectures)
  list(POP_FRONT ARGN name)
  _cuda_portable_try_repeat(record "${name}" "cuda_target_architectures|${ARGN}")
  if(NOT record)
    return()
  endif()

  cmake_parse_arguments(
    PARSE_ARGV
    0
    arg
    "OPTIONAL"
    "ALLOW_ARCH_SPECIFIC;OUTPUT_VARIABLE;MINIMUM"
    "GPUS;PTX;SOURCES;ARCHITECTURES"
  )
  _cuda_portable_take_targets(
    targets cuda_target_architectures "GPUS, PTX, ALLOW_ARCH_SPECIFIC, OUTPUT_VARIABLE, SOURCES, ARCHITECTURES, MINIMUM, OPTIONAL"
    "${arg_UNPARSED_ARGUMENTS}" "${arg_KEYWORDS_MISSING_VALUES}"
  )

  if(DEFINED arg_SOURCES OR DEFINED arg_ARCHITECTURES OR "MINIMUM" IN_LIST ARGV OR arg_OPTIONAL)
    set(minimum "")
    if("MINIMUM" IN_LIST ARGV)
      _cuda_portable_parse_minimum(minimum "${arg_MINIMUM}" cuda_target_architectures)
    endif()
    if(
      NOT DEFINED arg_SOURCES
      OR (minimum AND (DEFINED arg_ARCHITECTURES OR arg_OPTIONAL))
      OR (NOT minimum AND NOT DEFINED arg_ARCHITECTURES)
      OR targets MATCHES ";"
      OR NOT "${arg_GPUS}${arg_PTX}${arg_ALLOW_ARCH_SPECIFIC}" STREQUAL ""
    )
      _cuda_portable_report(
        FATAL_ERROR
        "cuda_target_architectures: SOURCES and ARCHITECTURES go together, or SOURCES and MINIMUM, for one target, in a call of their own:"
        "  cuda_target_architectures(<target> SOURCES <file>... ARCHITECTURES <arch>... [OPTIONAL])"
        "  cuda_target_architectures(<target> SOURCES <file>... MINIMUM <cc>)"
      )
    endif()
    _cuda_portable_parse_suffixed(names "${arg_ARCHITECTURES}")
    _cuda_portable_add_scope(scope ${targets} "${arg_SOURCES}" "${names}" "${minimum}" ${arg_OPTIONAL})
    if(DEFINED arg_OUTPUT_VARIABLE)
      _cuda_portable_scope_flags_so_far(flags ${scope} ${targets})
      set(${arg_OUTPUT_VARIABLE} "${flags}" PARENT_SCOPE)
    endif()
    return()
  endif()

  set(allow_specific FALSE)
  if(arg_ALLOW_ARCH_SPECIFIC MATCHES "[^ ]" AND DEFINED arg_ALLOW_ARCH_SPECIFIC)
    set(allow_specific TRUE)
  elseif("ALLOW_ARCH_SPECIFIC" IN_LIST ARGV)
    _cuda_portable_report(FATAL_ERROR "cuda_target_architectures: ALLOW_ARCH_SPECIFIC needs a reason.")
  endif()
  _cuda_portable_plan_for(plan "${arg_GPUS}" "${arg_PTX}" ${allow_specific})
  foreach(target IN LISTS targets)
    _cuda_portable_apply_plan(${target} ${plan} FALSE)
  endforeach()
  if(DEFINED arg_OUTPUT_VARIABLE)
    _cuda_portable_recall(flags plan_${plan}_flags)
    set(${arg_OUTPUT_VARIABLE} "${flags}" PARENT_SCOPE)
  elseif(targets STREQUAL "${name}")
    # A plan may add to a target's tests, whose settings `call` leaves out.
    get_target_property(has_tests ${name} _CUDA_PORTABLE_TESTS)
    if(NOT has_tests)
      _cuda_portable_keep_call(${record} ${name})
    endif()
  endif()
endfunction()
