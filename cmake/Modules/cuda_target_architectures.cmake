# cuda_target_architectures(<target>... [GPUS <gpu>...] [PTX ALL|<cc>...] [ALLOW_ARCH_SPECIFIC <reason>]
#                           [OUTPUT_VARIABLE <var>])
# cuda_target_architectures(<target> SOURCES <file>... ARCHITECTURES <arch>... [OPTIONAL])
#
# Builds targets for the named GPUs, always with trailing PTX; or some files for suffixed architectures instead.
# The manual is docs/cmake.md.
function(cuda_target_architectures)
  cmake_parse_arguments(
    PARSE_ARGV
    0
    arg
    "OPTIONAL"
    "ALLOW_ARCH_SPECIFIC;OUTPUT_VARIABLE"
    "GPUS;PTX;SOURCES;ARCHITECTURES"
  )
  _cuda_portable_take_targets(
    cuda_target_architectures "GPUS, PTX, ALLOW_ARCH_SPECIFIC, OUTPUT_VARIABLE, SOURCES, ARCHITECTURES, OPTIONAL"
  )

  if(DEFINED arg_SOURCES OR DEFINED arg_ARCHITECTURES OR arg_OPTIONAL)
    if(
      NOT DEFINED arg_SOURCES
      OR NOT DEFINED arg_ARCHITECTURES
      OR targets MATCHES ";"
      OR NOT "${arg_GPUS}${arg_PTX}${arg_ALLOW_ARCH_SPECIFIC}${arg_OUTPUT_VARIABLE}" STREQUAL ""
    )
      _cuda_portable_report(
        FATAL_ERROR "cuda_target_architectures: SOURCES and ARCHITECTURES go together, for one target, in a call of their own:"
        "  cuda_target_architectures(<target> SOURCES <file>... ARCHITECTURES <arch>... [OPTIONAL])"
      )
    endif()
    _cuda_portable_add_scope(${targets} "${arg_SOURCES}" "${arg_ARCHITECTURES}" ${arg_OPTIONAL})
    _cuda_portable_enlist(${targets})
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
    _cuda_portable_apply_plan(${target} ${plan})
  endforeach()
  if(DEFINED arg_OUTPUT_VARIABLE)
    get_property(flags GLOBAL PROPERTY _cuda_portable_plan_${plan}_flags)
    set(${arg_OUTPUT_VARIABLE} "${flags}" PARENT_SCOPE)
  endif()
endfunction()

function(_cuda_portable_apply_plan target plan)
  get_property(images GLOBAL PROPERTY _cuda_portable_plan_${plan}_images)
  get_property(names GLOBAL PROPERTY _cuda_portable_plan_${plan}_names)
  get_property(earlier_plan TARGET ${target} PROPERTY _CUDA_PORTABLE_PLAN)
  if(earlier_plan)
    get_property(earlier_names GLOBAL PROPERTY _cuda_portable_plan_${earlier_plan}_names)
    get_property(earlier_images GLOBAL PROPERTY _cuda_portable_plan_${earlier_plan}_images)
    if(NOT "${earlier_names}|${earlier_images}" STREQUAL "${names}|${images}")
      _cuda_portable_report(
        FATAL_ERROR "cuda_target_architectures: ${target} already has another plan, for ${earlier_names}."
        "Fix: name all of its GPUs in one call."
      )
    endif()
    return()
  endif()
  get_property(architectures GLOBAL PROPERTY _cuda_portable_plan_${plan}_architectures)
  get_property(replaced TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
  _cuda_portable_set_images(${target} "${images}" "${architectures}")
  set_target_properties(
    ${target}
    PROPERTIES
      _CUDA_PORTABLE_PLAN ${plan}
      _CUDA_PORTABLE_REPLACED "${replaced}"
      CUDA_PORTABLE_METADATA 1
      CUDA_PORTABLE_GPUS "${names}"
      CUDA_PORTABLE_IMAGES "${images}"
  )
  set_property(
    TARGET ${target}
    APPEND
    PROPERTY
      EXPORT_PROPERTIES
        CUDA_PORTABLE_METADATA
        CUDA_PORTABLE_GPUS
        CUDA_PORTABLE_IMAGES
        CUDA_PORTABLE_SCOPED_IMAGES
        CUDA_PORTABLE_NEEDS_DEVICE_LINK
  )
  _cuda_portable_enlist(${target})
  _cuda_portable_add_rehearsal_tests(${target})
endfunction()
