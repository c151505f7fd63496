# Asks the compiler what it builds, once a configure run.

function(_cuda_portable_names_in_output out)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE text ERROR_VARIABLE text)
  string(REGEX MATCHALL "sm_[0-9]+[af]?" names "${text}")
  string(REPLACE "sm_" "" names "${names}")
  list(REMOVE_DUPLICATES names)
  set(${out} "${names}" PARENT_SCOPE)
endfunction()

# Sets the global properties _cuda_portable_toolkit (13.0), _cuda_portable_buildable (75;80;90;90a;...),
# _cuda_portable_compiler_id and _cuda_portable_toolkit_bin.
function(_cuda_portable_query_compiler)
  get_property(done GLOBAL PROPERTY _cuda_portable_buildable SET)
  if(done)
    return()
  endif()
  if(NOT CMAKE_CUDA_COMPILER_ID)
    _cuda_portable_report(
      FATAL_ERROR "the CUDA language is not enabled here."
      "Fix: project(<name> LANGUAGES CXX CUDA), or enable_language(CUDA), before this call."
    )
  endif()
  set(bin "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/bin")
  if(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
    set(version "${CMAKE_CUDA_COMPILER_VERSION}")
    _cuda_portable_names_in_output(buildable "${CMAKE_CUDA_COMPILER}" --list-gpu-code)
    # Only the help text has the suffixed names, and its examples name architectures that are gone.
    _cuda_portable_names_in_output(mentioned "${CMAKE_CUDA_COMPILER}" --help)
    foreach(name IN LISTS mentioned)
      if(name MATCHES "^([0-9]+)[af]$" AND CMAKE_MATCH_1 IN_LIST buildable)
        list(APPEND buildable ${name})
      endif()
    endforeach()
    get_filename_component(beside "${CMAKE_CUDA_COMPILER}" DIRECTORY)
    if(EXISTS "${beside}/ptxas")
      set(bin "${beside}")
    endif()
  else()
    set(version "${CMAKE_CUDA_COMPILER_TOOLKIT_VERSION}")
    _cuda_portable_names_in_output(clang_knows "${CMAKE_CUDA_COMPILER}" --target=nvptx64-nvidia-cuda --print-supported-cpus)
    _cuda_portable_names_in_output(ptxas_knows "${bin}/ptxas" --help)
    set(buildable "")
    foreach(name IN LISTS clang_knows)
      if(name IN_LIST ptxas_knows)
        list(APPEND buildable ${name})
      endif()
    endforeach()
  endif()
  if(NOT buildable)
    _cuda_portable_report(FATAL_ERROR "${CMAKE_CUDA_COMPILER} did not list its architectures. CUDA 11.1 or newer is needed.")
  endif()
  list(SORT buildable COMPARE NATURAL)
  string(REGEX MATCH "^[0-9]+[.][0-9]+" version "${version}")
  set_property(GLOBAL PROPERTY _cuda_portable_toolkit "${version}")
  set_property(GLOBAL PROPERTY _cuda_portable_buildable "${buildable}")
  set_property(GLOBAL PROPERTY _cuda_portable_compiler_id "${CMAKE_CUDA_COMPILER_ID}")
  set_property(GLOBAL PROPERTY _cuda_portable_compiler_version "${CMAKE_CUDA_COMPILER_VERSION}")
  set_property(GLOBAL PROPERTY _cuda_portable_toolkit_bin "${bin}")
endfunction()

# The compute capabilities of this machine's GPUs, for CUDA_PORTABLE_ALLOW_NATIVE.
function(_cuda_portable_native_gpus out origin)
  get_property(found GLOBAL PROPERTY _cuda_portable_native)
  if(NOT found)
    get_property(bin GLOBAL PROPERTY _cuda_portable_toolkit_bin)
    execute_process(COMMAND "${bin}/__nvcc_device_query" OUTPUT_VARIABLE text RESULT_VARIABLE failed ERROR_QUIET)
    if(failed OR NOT text MATCHES "^[0-9,\r\n ]+$")
      execute_process(
        COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
        OUTPUT_VARIABLE text
        RESULT_VARIABLE failed
        ERROR_QUIET
      )
    endif()
    if(failed OR NOT text MATCHES "^[0-9][0-9.,\r\n ]+$")
      _cuda_portable_report(
        FATAL_ERROR "${origin} asks for native, but no GPU was found on this machine."
        "Fix: name the GPUs, as in -DCUDA_PORTABLE_GPUS=A100."
      )
    endif()
    string(REPLACE "." "" text "${text}")
    string(REGEX MATCHALL "[0-9]+" found "${text}")
    list(REMOVE_DUPLICATES found)
    set_property(GLOBAL PROPERTY _cuda_portable_native "${found}")
  endif()
  set(${out} "${found}" PARENT_SCOPE)
endfunction()

# The value of CUDA_ARCHITECTURES that gives these images. The property, unlike compile options, also steers the
# device link, and takes `f` on every CMake.
function(_cuda_portable_architectures_property out images)
  get_property(compiler_id GLOBAL PROPERTY _cuda_portable_compiler_id)
  set(entries "")
  foreach(image IN LISTS images)
    string(REGEX REPLACE "^[a-z]+_" "" name "${image}")
    if(image MATCHES "^sm_" AND NOT "compute_${name}" IN_LIST images)
      list(APPEND entries ${name}-real)
    elseif("sm_${name}" IN_LIST images OR compiler_id STREQUAL "Clang")
      list(APPEND entries ${name})
    else()
      list(APPEND entries ${name}-virtual)
    endif()
  endforeach()
  list(REMOVE_DUPLICATES entries)
  set(${out} "${entries}" PARENT_SCOPE)
endfunction()

function(_cuda_portable_set_images target images architectures)
  set_property(TARGET ${target} PROPERTY CUDA_ARCHITECTURES "${architectures}")
  get_property(compiler_id GLOBAL PROPERTY _cuda_portable_compiler_id)
  if(compiler_id STREQUAL "Clang")
    # Recent Clang embeds no PTX unless asked, and CMake only ever says which PTX to leave out.
    list(FILTER images INCLUDE REGEX "^compute_")
    list(TRANSFORM images REPLACE "^compute_(.*)" "$<$<COMPILE_LANGUAGE:CUDA>:--cuda-include-ptx=sm_\\1>")
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS ${images})
  endif()
endfunction()
