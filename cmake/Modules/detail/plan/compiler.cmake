# Asks the compiler what it builds.

# Runs the command in the further arguments, and gives the architectures that it prints: 80;90;90a.
function(_cuda_portable_names_in_output out)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE text ERROR_VARIABLE text)
  string(REGEX MATCHALL "sm_[0-9]+[af]?" names "${text}")
  string(REPLACE "sm_" "" names "${names}")
  list(REMOVE_DUPLICATES names)
  set(${out} "${names}" PARENT_SCOPE)
endfunction()

# Gives the architectures that the compiler builds, with the ptxas in the folder `bin`.
function(_cuda_portable_ask_compiler out bin)
  set(buildable "")
  if(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
    _cuda_portable_names_in_output(buildable "${CMAKE_CUDA_COMPILER}" --list-gpu-code)
    # Only the help text has the suffixed names, and its examples name architectures that are gone.
    _cuda_portable_names_in_output(mentioned "${CMAKE_CUDA_COMPILER}" --help)
    foreach(name IN LISTS mentioned)
      if(name MATCHES "^([0-9]+)[af]$" AND CMAKE_MATCH_1 IN_LIST buildable)
        list(APPEND buildable ${name})
      endif()
    endforeach()
  else()
    _cuda_portable_names_in_output(clang_knows "${CMAKE_CUDA_COMPILER}" --target=nvptx64-nvidia-cuda --print-supported-cpus)
    _cuda_portable_names_in_output(ptxas_knows "${bin}/ptxas" --help)
    foreach(name IN LISTS clang_knows)
      if(name IN_LIST ptxas_knows)
        list(APPEND buildable ${name})
      endif()
    endforeach()
  endif()
  set(${out} "${buildable}" PARENT_SCOPE)
endfunction()

# Remembers `toolkit` (13.0), `buildable` (75;80;90;90a;...), `compiler_id`, `compiler_version` and `toolkit_bin`.
function(_cuda_portable_query_compiler)
  get_cmake_property(done _cuda_portable_buildable)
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
  set(version "${CMAKE_CUDA_COMPILER_TOOLKIT_VERSION}")
  if(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
    set(version "${CMAKE_CUDA_COMPILER_VERSION}")
    get_filename_component(beside "${CMAKE_CUDA_COMPILER}" DIRECTORY)
    if(EXISTS "${beside}/ptxas" OR EXISTS "${beside}/ptxas.exe")
      set(bin "${beside}")
    endif()
  endif()
  file(TIMESTAMP "${CMAKE_CUDA_COMPILER}" changed)
  set(question "buildable|${CMAKE_CUDA_COMPILER}|${changed}|${CMAKE_CUDA_COMPILER_VERSION}|${version}|${bin}")
  _cuda_portable_read_memo(buildable "${question}")
  if(NOT buildable)
    _cuda_portable_ask_compiler(buildable "${bin}")
    _cuda_portable_write_memo("${question}" "${buildable}")
  endif()
  if(NOT buildable)
    _cuda_portable_report(FATAL_ERROR "${CMAKE_CUDA_COMPILER} did not list its architectures. CUDA 11.1 or newer is needed.")
  endif()
  list(SORT buildable COMPARE NATURAL)
  string(REGEX MATCH "^[0-9]+[.][0-9]+" version "${version}")
  _cuda_portable_remember(toolkit "${version}")
  _cuda_portable_remember(buildable "${buildable}")
  _cuda_portable_remember(compiler_id "${CMAKE_CUDA_COMPILER_ID}")
  _cuda_portable_remember(compiler_version "${CMAKE_CUDA_COMPILER_VERSION}")
  _cuda_portable_remember(toolkit_bin "${bin}")
endfunction()

# Gives the compute capability that nvcc builds for when told none, which CMake takes as its default; or nothing.
function(_cuda_portable_default_architecture out)
  _cuda_portable_recall(default default_architecture)
  if(NOT default AND CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
    set(question "default|${CMAKE_CUDA_COMPILER}|${CMAKE_CUDA_COMPILER_VERSION}")
    _cuda_portable_read_memo(default "${question}")
    if(NOT default)
      _cuda_portable_names_in_output(default "${CMAKE_CUDA_COMPILER}" --dryrun --cubin any.cu)
      _cuda_portable_write_memo("${question}" "${default}")
    endif()
    _cuda_portable_remember(default_architecture "${default}")
  endif()
  set(${out} "${default}" PARENT_SCOPE)
endfunction()

# Gives the compute capabilities of this machine's GPUs, which may be none.
function(_cuda_portable_detect_gpus out)
  _cuda_portable_recall(found native)
  if(NOT found)
    _cuda_portable_recall(bin toolkit_bin)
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
      set(text "")
    endif()
    string(REPLACE "." "" text "${text}")
    string(REGEX MATCHALL "[0-9]+" found "${text}")
    list(REMOVE_DUPLICATES found)
    _cuda_portable_remember(native "${found}")
  endif()
  set(${out} "${found}" PARENT_SCOPE)
endfunction()

# As _cuda_portable_detect_gpus, but stops configuring if there is none. `origin` asked for them with native.
function(_cuda_portable_native_gpus out origin)
  _cuda_portable_detect_gpus(found)
  if(NOT found)
    _cuda_portable_report(
      FATAL_ERROR "${origin} asks for native, but no GPU was found on this machine."
      "Fix: name the GPUs, as in -DCUDA_PORTABLE_GPUS=A100."
    )
  endif()
  set(${out} "${found}" PARENT_SCOPE)
endfunction()
