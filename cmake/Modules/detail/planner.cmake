# GPU records -> images. docs/cmake.md states the rules.

function(_cuda_portable_refuse_unbuildable name sm origin)
  get_property(toolkit GLOBAL PROPERTY _cuda_portable_toolkit)
  get_property(buildable GLOBAL PROPERTY _cuda_portable_buildable)
  list(FILTER buildable EXCLUDE REGEX "[af]$")
  _cuda_portable_dotted(cc ${sm})
  _cuda_portable_fact(first architectures ${sm} first_toolkit)
  _cuda_portable_fact(last architectures ${sm} last_toolkit)
  list(JOIN buildable " " listed)
  if(first STREQUAL "")
    _cuda_portable_report(
      FATAL_ERROR "${origin}: unknown GPU '${name}'. Compute capability ${cc} is neither in our tables nor known to this compiler."
      "CUDA ${toolkit} builds for: ${listed}."
    )
  elseif(last AND toolkit VERSION_GREATER last)
    _cuda_portable_report(
      FATAL_ERROR "${origin}: ${name} (${cc}) is too old for CUDA ${toolkit}. The last toolkit that builds for it is CUDA ${last}."
      "Fix: build with CUDA ${last} or older, or drop this GPU."
    )
  endif()
  set(older "")
  foreach(candidate IN LISTS buildable)
    _cuda_portable_fact(kind architectures ${candidate} kind)
    if(candidate LESS sm AND kind STREQUAL "discrete")
      _cuda_portable_dotted(older ${candidate})
    endif()
  endforeach()
  set(problem "${name} (${cc}) is too new for CUDA ${toolkit}")
  if(NOT toolkit VERSION_LESS first)
    set(problem "this compiler cannot build for ${name} (${cc}); it lists ${listed}")
  endif()
  _cuda_portable_report(
    FATAL_ERROR "${origin}: ${problem}. The first toolkit that builds for it is CUDA ${first}."
    "Fix: build with a compiler that knows it. Or, to rely on JIT knowingly, name an older GPU in its place (GPUS ${older}):"
    "${name} then compiles that PTX at its first start, and gets none of its own features."
  )
endfunction()

# The compute capability that this toolkit builds for a GPU: its own, its other number, or an older one whose cubin runs.
function(
  _cuda_portable_buildable_sm
  out_gpu_sm
  out_built
  name
  sm
  origin
)
  get_property(buildable GLOBAL PROPERTY _cuda_portable_buildable)
  _cuda_portable_fact(other_number architectures ${sm} same_as)
  string(REPLACE "." "" other_number "${other_number}")
  if(NOT sm IN_LIST buildable AND other_number AND other_number IN_LIST buildable)
    set(sm ${other_number})
  endif()
  set(built ${sm})
  if(NOT sm IN_LIST buildable)
    list(FILTER buildable EXCLUDE REGEX "[af]$")
    list(TRANSFORM buildable PREPEND sm_)
    _cuda_portable_pick_image(cubin "${buildable}" ${sm})
    _cuda_portable_fact(family architectures ${sm} family)
    if(NOT cubin OR NOT family)
      _cuda_portable_refuse_unbuildable("${name}" ${sm} "${origin}")
    endif()
    string(REPLACE sm_ "" built ${cubin})
  endif()
  set(${out_gpu_sm} ${sm} PARENT_SCOPE)
  set(${out_built} ${built} PARENT_SCOPE)
endfunction()

function(_cuda_portable_refuse_suffix architecture origin)
  get_property(toolkit GLOBAL PROPERTY _cuda_portable_toolkit)
  string(REGEX MATCH "^([0-9]+)([af])$" architecture "${architecture}")
  _cuda_portable_fact(first architectures ${CMAKE_MATCH_1} ${CMAKE_MATCH_2}_from)
  set(hint "No toolkit that we know has it.")
  if(first)
    set(hint "The first toolkit that does is CUDA ${first}.")
  endif()
  _cuda_portable_report(FATAL_ERROR "${origin}: this compiler (CUDA ${toolkit}) does not build ${architecture}. ${hint}" ${ARGN})
endfunction()

# Rule 3: PTX for known discrete GPUs that lie above the lowest declared one and could load nothing.
function(_cuda_portable_fill_holes images_variable declared)
  set(images "${${images_variable}}")
  list(GET declared 0 lowest)
  _cuda_portable_table_keys(known architectures)
  foreach(sm IN LISTS known)
    if(sm LESS lowest)
      continue()
    endif()
    _cuda_portable_fact(kind architectures ${sm} kind)
    _cuda_portable_pick_image(image "${images}" ${sm})
    if(kind STREQUAL "discrete" AND NOT image)
      foreach(candidate IN LISTS declared)
        if(candidate LESS sm)
          set(nearest ${candidate})
        endif()
      endforeach()
      list(APPEND images compute_${nearest})
    endif()
  endforeach()
  set(${images_variable} "${images}" PARENT_SCOPE)
endfunction()

function(_cuda_portable_extra_ptx out ptx declared origin)
  set(images "")
  string(REPLACE "," ";" ptx "${ptx}")
  foreach(text IN LISTS ptx)
    if(text MATCHES "^[Aa][Ll][Ll]$")
      list(APPEND images ${declared})
      continue()
    endif()
    _cuda_portable_parse_gpu(record "${text}" "${origin}")
    _cuda_portable_unpack_gpu("${record}")
    if(gpu_wish MATCHES "^[af]" OR gpu_driver)
      _cuda_portable_report(FATAL_ERROR "${origin}: '${text}' is not a plain compute capability. PTX takes ALL, or values such as 80.")
    endif()
    _cuda_portable_buildable_sm(gpu_sm built "${gpu_name}" ${gpu_sm} "${origin}")
    list(APPEND images ${built})
  endforeach()
  list(TRANSFORM images PREPEND compute_)
  set(${out} "${images}" PARENT_SCOPE)
endfunction()

# Cubins first, each kind in rising order.
function(_cuda_portable_tidy_images variable)
  set(cubins "${${variable}}")
  list(REMOVE_DUPLICATES cubins)
  list(SORT cubins COMPARE NATURAL)
  set(ptx "${cubins}")
  list(FILTER ptx INCLUDE REGEX "^compute_")
  list(FILTER cubins INCLUDE REGEX "^sm_")
  foreach(cubin IN LISTS cubins)
    # nvcc refuses a plain cubin beside the family one.
    if(cubin MATCHES "^(.*)f$")
      list(REMOVE_ITEM cubins ${CMAKE_MATCH_1})
    endif()
  endforeach()
  set(${variable} ${cubins} ${ptx} PARENT_SCOPE)
endfunction()

# Sets `out_images`, and `out_gpus` to the records with the image that each will run.
function(
  _cuda_portable_make_plan
  out_images
  out_gpus
  gpus
  origin
  ptx
  ptx_origin
  allow_specific
)
  get_property(buildable GLOBAL PROPERTY _cuda_portable_buildable)
  set(images "")
  set(declared "")
  set(resolved "")
  foreach(record IN LISTS gpus)
    _cuda_portable_unpack_gpu("${record}")
    _cuda_portable_buildable_sm(gpu_sm built "${gpu_name}" ${gpu_sm} "${origin}")
    string(REPLACE "," ";" wishes "${gpu_wish}")
    set(suffix "${wishes}")
    list(FILTER suffix INCLUDE REGEX "^[af]$")
    if(suffix STREQUAL "a" AND NOT allow_specific)
      _cuda_portable_refuse_blanket(FATAL_ERROR "${origin}" ${gpu_sm}a)
    elseif(NOT suffix STREQUAL "" AND NOT "${gpu_sm}${suffix}" IN_LIST buildable)
      _cuda_portable_refuse_suffix(${gpu_sm}${suffix} "${origin}")
    endif()
    if("virtual" IN_LIST wishes)
      list(APPEND images compute_${built}${suffix})
    else()
      list(APPEND images sm_${built}${suffix})
    endif()
    if("ptx" IN_LIST wishes)
      list(APPEND images compute_${built})
    endif()
    list(APPEND declared ${built})
    list(APPEND resolved "${gpu_name}|${gpu_sm}|${gpu_class}|${gpu_host}|${gpu_driver}|${gpu_wish}")
  endforeach()
  list(SORT declared COMPARE NATURAL)
  list(GET declared -1 highest)
  list(APPEND images compute_${highest})
  _cuda_portable_fill_holes(images "${declared}")
  _cuda_portable_extra_ptx(extra "${ptx}" "${declared}" "${ptx_origin}")
  list(APPEND images ${extra})
  _cuda_portable_tidy_images(images)

  set(planned "")
  foreach(record IN LISTS resolved)
    _cuda_portable_unpack_gpu("${record}")
    _cuda_portable_pick_image(image "${images}" ${gpu_sm})
    list(APPEND planned "${record}|${image}")
  endforeach()
  set(${out_images} "${images}" PARENT_SCOPE)
  set(${out_gpus} "${planned}" PARENT_SCOPE)
endfunction()

function(_cuda_portable_gencode_flags out images)
  list(TRANSFORM images REPLACE "^([a-z]+)_(.*)$" "-gencode=arch=compute_\\2,code=\\1_\\2")
  set(${out} "${images}" PARENT_SCOPE)
endfunction()
