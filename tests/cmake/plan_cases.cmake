# cmake -DCASES=<file> -P: CMake's side of unit/plans_differential_test.cpp. Each line holds, between bars, one of
#   toolkit|<version>|<what it builds>
#   plan|<GPUs>|<PTX>|<a project's own images>|<a minimum>
#   flags|<words>
# A plan or flags are answered by one line on standard error.
cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/support.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/Modules/detail/adopt/suffixes.cmake")

function(as_set out items)
  list(REMOVE_DUPLICATES items)
  list(SORT items)
  list(JOIN items " " items)
  set(${out} "${items}" PARENT_SCOPE)
endfunction()

function(
  answer_plan
  id
  gpus
  ptx
  own
  minimum
)
  _cuda_portable_parse_gpus(records "${gpus}" GPUS)
  _cuda_portable_store_plan(${id} "${records}" GPUS "${ptx}" PTX TRUE)
  _cuda_portable_recall(images plan_${id}_images)
  _cuda_portable_recall(property plan_${id}_architectures)
  _cuda_portable_images_from_minimum(scoped ${id} ${minimum})
  string(REPLACE " " ";" own "${own}")
  _cuda_portable_plan_with_suffixes(other ${id} "${own}" "")
  _cuda_portable_recall(suffixed plan_${other}_images)
  foreach(part IN ITEMS images property scoped suffixed)
    as_set(${part} "${${part}}")
  endforeach()
  message("=${images}|${property}|${scoped}|${suffixed}")
endfunction()

function(answer_flags text)
  string(REPLACE " " ";" words "${text}")
  _cuda_portable_find_flags(flags "${words}" "" 0)
  list(TRANSFORM flags REPLACE "[|]$" "")
  set(images "")
  foreach(flag IN LISTS flags)
    _cuda_portable_images_of_flag(more "${flag}")
    list(APPEND images ${more})
  endforeach()
  list(TRANSFORM images REPLACE ":.*" "")
  list(FILTER images INCLUDE REGEX "_")
  as_set(flags "${flags}")
  as_set(images "${images}")
  message("=${flags}|${images}")
endfunction()

file(STRINGS "${CASES}" cases)
set(count 0)
foreach(case IN LISTS cases)
  math(EXPR count "${count} + 1")
  if(case MATCHES "^toolkit[|](.*)[|](.*)$")
    string(REPLACE " " ";" buildable "${CMAKE_MATCH_2}")
    use_toolkit(${CMAKE_MATCH_1} ${buildable})
  elseif(case MATCHES "^plan[|](.*)[|](.*)[|](.*)[|](.*)$")
    answer_plan(${count} "${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}" "${CMAKE_MATCH_3}" ${CMAKE_MATCH_4})
  elseif(case MATCHES "^flags[|](.*)$")
    answer_flags("${CMAKE_MATCH_1}")
  endif()
endforeach()
