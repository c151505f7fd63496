# What people write for a GPU -> GPU records. A record's wish is a, f, virtual, ptx (a cubin and PTX), implied
# (from `all`, so never named by anybody), or empty.

function(_cuda_portable_refuse_native level origin)
  _cuda_portable_report(
    ${level}
    "${origin} asks for native, which builds for whatever GPU the build machine has, or for the compiler's default if it has none."
    "Other GPUs would get error 209, no kernel image is available."
    "Fix: remove it and name the GPUs, as in GPUS A100 H100 or -DCUDA_PORTABLE_GPUS=A100."
    "For a build that stays on this machine, set -DCUDA_PORTABLE_ALLOW_NATIVE=ON."
  )
endfunction()

function(_cuda_portable_refuse_blanket level origin architecture)
  _cuda_portable_report(
    ${level}
    "${origin} puts ${architecture} on a whole target. Code with the 'a' suffix runs on that one compute capability and on no later GPU."
    "Fix: remove it, and name only the files that need it:"
    "  cuda_target_architectures(<target> SOURCES <file>... ARCHITECTURES ${architecture})"
    "If every file needs it, say cuda_target_architectures(<target> GPUS ${architecture} ALLOW_ARCH_SPECIFIC \"<reason>\")."
  )
endfunction()

function(_cuda_portable_check_driver_version driver origin)
  if(NOT driver MATCHES "^[1-9][0-9][0-9][0-9]?([.][0-9]+)?([.][0-9]+)?$")
    _cuda_portable_report(
      FATAL_ERROR "${origin}: '${driver}' is not a driver version."
      "Write it as nvidia-smi does (580.65.06) or as a branch (580); a CUDA version such as 12.4 is not one."
    )
  endif()
endfunction()

# One GPU: a product, a compute capability, or CMake's or PyTorch's spelling of an architecture.
function(_cuda_portable_parse_gpu out text origin)
  string(LENGTH "${text}" length)
  if(length GREATER 120)
    _cuda_portable_report(FATAL_ERROR "${origin}: a GPU's name has at most 120 characters.")
  endif()
  set(driver "")
  if(text MATCHES "^([^@]*)@(.*)$")
    set(text "${CMAKE_MATCH_1}")
    string(STRIP "${CMAKE_MATCH_2}" driver)
    _cuda_portable_check_driver_version("${driver}" "${origin}")
  endif()
  string(REPLACE "\t" " " text "${text}")
  string(STRIP "${text}" name)
  string(TOLOWER "${name}" key)
  string(REGEX REPLACE "[-_ ]" "" key "${key}")
  set(wishes "")
  if(key MATCHES "^(.+)[+]ptx$")
    set(key "${CMAKE_MATCH_1}")
    set(wishes ptx)
  endif()
  if(key MATCHES "^(sm|cc|compute)?([1-9][0-9]?)[.]?([0-9])([af]?)(real|virtual)?$")
    set(product "${CMAKE_MATCH_2}${CMAKE_MATCH_3}||")
    list(APPEND wishes ${CMAKE_MATCH_4})
    if(CMAKE_MATCH_5 STREQUAL "virtual" OR CMAKE_MATCH_1 STREQUAL "compute")
      list(APPEND wishes virtual)
    endif()
  else()
    string(REGEX REPLACE "[+][Pp][Tt][Xx]$" "" name "${name}")
    _cuda_portable_look_up_product(product problem "${name}")
    if(problem)
      _cuda_portable_report(FATAL_ERROR "${origin}: ${problem}.")
    endif()
  endif()
  list(JOIN wishes "," wishes)
  set(${out} "${name}|${product}|${driver}|${wishes}" PARENT_SCOPE)
endfunction()

function(_cuda_portable_expand_all out word)
  get_property(buildable GLOBAL PROPERTY _cuda_portable_buildable)
  list(FILTER buildable EXCLUDE REGEX "[af]$")
  if(word STREQUAL "all-major")
    list(GET buildable 0 oldest)
    list(FILTER buildable INCLUDE REGEX "^(${oldest}|.*0)$")
  endif()
  list(TRANSFORM buildable REPLACE "^(.*)(.)$" "\\1.\\2|\\1\\2||||implied")
  set(${out} "${buildable}" PARENT_SCOPE)
endfunction()

function(_cuda_portable_parse_gpus out texts origin)
  string(REPLACE "," ";" texts "${texts}")
  set(words "")
  foreach(text IN LISTS texts)
    # Spaces belong to a product's name, but TORCH_CUDA_ARCH_LIST separates numbers with them.
    if(text MATCHES "^ *([0-9.]+[af]?([+][Pp][Tt][Xx])?(@[0-9.]+)? +)+[0-9.]+[af]?([+][Pp][Tt][Xx])?(@[0-9.]+)? *$")
      string(REPLACE " " ";" text "${text}")
    endif()
    list(APPEND words ${text})
  endforeach()
  set(gpus "")
  foreach(text IN LISTS words)
    string(STRIP "${text}" word)
    string(TOLOWER "${word}" word)
    if(word STREQUAL "")
      continue()
    elseif(word MATCHES "^all(-major)?$")
      _cuda_portable_expand_all(records ${word})
    elseif(word STREQUAL "native")
      if(NOT CUDA_PORTABLE_ALLOW_NATIVE)
        _cuda_portable_refuse_native(FATAL_ERROR "${origin}")
      endif()
      _cuda_portable_native_gpus(records "${origin}")
      list(TRANSFORM records REPLACE "^(.*)(.)$" "\\1.\\2|\\1\\2||||")
    else()
      _cuda_portable_parse_gpu(records "${text}" "${origin}")
    endif()
    list(APPEND gpus ${records})
  endforeach()
  list(REMOVE_DUPLICATES gpus)
  if(gpus STREQUAL "")
    _cuda_portable_report(FATAL_ERROR "${origin} names no GPU.")
  endif()
  set(${out} "${gpus}" PARENT_SCOPE)
endfunction()
