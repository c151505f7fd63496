# Chooses among CUDA_PORTABLE_GPUS, the builder's CMAKE_CUDA_ARCHITECTURES and the GPUS keyword, and keeps the plans.

# A project's own set(... CACHE) wipes the marks that -D leaves on a cache entry, so look at the command line too.
function(_cuda_portable_command_line_architectures out)
  set(words "")
  if(EXISTS /proc/self/cmdline)
    file(STRINGS /proc/self/cmdline words REGEX "^(-D)?CMAKE_CUDA_ARCHITECTURES(:[A-Z]+)?=")
  endif()
  set(value "")
  foreach(word IN LISTS words)
    string(REGEX REPLACE "^[^=]*=(.*)$" "\\1" value "${word}")
  endforeach()
  set(${out} "${value}" PARENT_SCOPE)
endfunction()

# Sets the cache entries _CUDA_PORTABLE_BUILDER_VALUE and _ORIGIN. CMake's default and CUDAARCHS look alike in the
# cache, and CUDAARCHS counts only at first, so what was found is kept for as long as the entry does not change.
function(_cuda_portable_find_builder_architectures)
  get_property(done GLOBAL PROPERTY _cuda_portable_builder_is_known)
  if(done)
    return()
  endif()
  set_property(GLOBAL PROPERTY _cuda_portable_builder_is_known TRUE)
  set(cached "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
  get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
  _cuda_portable_command_line_architectures(value)
  set(origin CMAKE_CUDA_ARCHITECTURES)
  if(NOT value STREQUAL "")
  elseif(help MATCHES "specified on the command line")
    set(value "${cached}")
  elseif(DEFINED CACHE{_CUDA_PORTABLE_ARCHITECTURES_SEEN} AND cached STREQUAL _CUDA_PORTABLE_ARCHITECTURES_SEEN)
    return()
  elseif(NOT "$ENV{CUDAARCHS}" STREQUAL "")
    set(value "$ENV{CUDAARCHS}")
    set(origin CUDAARCHS)
  elseif(_CUDA_PORTABLE_ARCHITECTURES_SEEN AND help STREQUAL "CUDA architectures" AND NOT _CUDA_PORTABLE_BUILDER_VALUE)
    # CMake's default was edited in the cache.
    set(value "${cached}")
  endif()
  set(_CUDA_PORTABLE_ARCHITECTURES_SEEN "${cached}" CACHE INTERNAL "")
  set(_CUDA_PORTABLE_BUILDER_VALUE "${value}" CACHE INTERNAL "")
  set(_CUDA_PORTABLE_BUILDER_ORIGIN "${origin}" CACHE INTERNAL "")
endfunction()

function(_cuda_portable_choose_gpus out_gpus out_origin keyword_gpus)
  _cuda_portable_find_builder_architectures()
  set(origin GPUS)
  set(texts "${keyword_gpus}")
  if(NOT "${CUDA_PORTABLE_GPUS}" STREQUAL "")
    set(origin CUDA_PORTABLE_GPUS)
    set(texts "${CUDA_PORTABLE_GPUS}")
  elseif(_CUDA_PORTABLE_BUILDER_VALUE)
    set(origin "${_CUDA_PORTABLE_BUILDER_ORIGIN}")
    set(texts "${_CUDA_PORTABLE_BUILDER_VALUE}")
  elseif(texts STREQUAL "" AND CMAKE_CUDA_ARCHITECTURES STREQUAL "native")
    set(origin CMAKE_CUDA_ARCHITECTURES)
    set(texts native)
  elseif(texts STREQUAL "")
    _cuda_portable_report(
      FATAL_ERROR "no GPUs are named."
      "Fix: say cuda_target_architectures(<target> GPUS A100 H100), or configure with -DCUDA_PORTABLE_GPUS=\"A100;H100\","
      "-DCMAKE_CUDA_ARCHITECTURES or CUDAARCHS. CMake's default and a set() in the project do not count."
    )
  endif()
  # A typo, or an unknown keyword, must not wait for the day when nobody overrides it.
  if(NOT origin STREQUAL "GPUS" AND NOT keyword_gpus STREQUAL "")
    _cuda_portable_parse_gpus(unused "${keyword_gpus}" GPUS)
  endif()
  _cuda_portable_parse_gpus(gpus "${texts}" ${origin})
  set(${out_gpus} "${gpus}" PARENT_SCOPE)
  set(${out_origin} ${origin} PARENT_SCOPE)
endfunction()

# Sets `out` to the plan's id. Its parts are the global properties _cuda_portable_plan_<id>_<part>.
function(_cuda_portable_plan_for out keyword_gpus ptx allow_specific)
  string(MD5 id "${keyword_gpus}|${ptx}|${allow_specific}|${CUDA_PORTABLE_GPUS}|${CUDA_PORTABLE_PTX}")
  set(${out} ${id} PARENT_SCOPE)
  get_property(known GLOBAL PROPERTY _cuda_portable_plan_${id}_images SET)
  if(known)
    return()
  endif()
  _cuda_portable_query_compiler()
  _cuda_portable_choose_gpus(gpus origin "${keyword_gpus}")
  set(ptx_origin PTX)
  if(NOT "${CUDA_PORTABLE_PTX}" STREQUAL "")
    set(ptx "${CUDA_PORTABLE_PTX}")
    set(ptx_origin CUDA_PORTABLE_PTX)
  endif()
  _cuda_portable_store_plan(${id} "${gpus}" ${origin} "${ptx}" ${ptx_origin} ${allow_specific})
  _cuda_portable_warn_of_other_hosts("${gpus}")
endfunction()

# A warning only: a login node may well configure what another node builds. The post-build check has the last word.
function(_cuda_portable_warn_of_other_hosts gpus)
  string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}" cpu)
  string(REPLACE amd64 x86_64 cpu "${cpu}")
  string(REPLACE arm64 aarch64 cpu "${cpu}")
  foreach(record IN LISTS gpus)
    _cuda_portable_unpack_gpu("${record}")
    if(gpu_host AND cpu AND NOT gpu_host STREQUAL cpu)
      _cuda_portable_report(
        WARNING "the host of ${gpu_name} is ${gpu_host}, but this build is for ${cpu}, so its binaries will not run there."
        "Fix: build on, or cross-compile for, ${gpu_host}. One executable cannot serve both."
      )
    endif()
  endforeach()
endfunction()

function(
  _cuda_portable_store_plan
  id
  gpus
  origin
  ptx
  ptx_origin
  allow_specific
)
  _cuda_portable_make_plan(images gpus "${gpus}" ${origin} "${ptx}" ${ptx_origin} ${allow_specific})
  _cuda_portable_architectures_property(architectures "${images}")
  _cuda_portable_gencode_flags(flags "${images}")
  set(names "${gpus}")
  list(TRANSFORM names REPLACE "[|].*" "")
  foreach(
    part
    IN
    ITEMS images gpus names origin architectures flags allow_specific
  )
    set_property(GLOBAL PROPERTY _cuda_portable_plan_${id}_${part} "${${part}}")
  endforeach()
endfunction()
