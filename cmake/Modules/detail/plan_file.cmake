# Writes the JSON file that carries a target's plan to the tool. docs/formats.md describes it.

# A JSON string that is also inert in a generator expression and in a CMake list.
function(_cuda_portable_json_string out text)
  string(REPLACE "\\" "\\u005c" text "${text}")
  foreach(
    pair
    IN
    ITEMS "\"0022" "$0024" ">003e" "\t0009" "\n000a" "\r000d"
  )
    string(SUBSTRING "${pair}" 0 1 character)
    string(SUBSTRING "${pair}" 1 4 code)
    string(REPLACE "${character}" "\\u${code}" text "${text}")
  endforeach()
  string(REPLACE ";" "\\u003b" text "${text}")
  string(REPLACE "[" "\\u005b" text "${text}")
  string(REPLACE "]" "\\u005d" text "${text}")
  set(${out} "\"${text}\"" PARENT_SCOPE)
endfunction()

# For words that need no escaping.
function(_cuda_portable_json_words out words)
  list(TRANSFORM words REPLACE "^(.+)$" "\"\\1\"")
  list(JOIN words ", " words)
  set(${out} "[${words}]" PARENT_SCOPE)
endfunction()

function(
  _cuda_portable_objects_part
  out
  name
  owner
  target
  extra
)
  set(files "[\"$<JOIN:$<TARGET_OBJECTS:${target}>,\"$<COMMA> \">\"]")
  set(${out} "{\"name\": \"${name}\", \"owner\": \"${owner}\", \"files\": ${files}${extra}}" PARENT_SCOPE)
endfunction()

function(_cuda_portable_scope_parts out target)
  get_property(scopes TARGET ${target} PROPERTY _CUDA_PORTABLE_BUILT_SCOPES)
  set(parts "")
  foreach(scope IN LISTS scopes)
    get_target_property(images ${scope} CUDA_PORTABLE_IMAGES)
    _cuda_portable_json_words(images "${images}")
    _cuda_portable_objects_part(part ${target} scoped ${scope} ", \"images\": ${images}")
    list(APPEND parts "${part}")
  endforeach()
  set(${out} "${parts}" PARENT_SCOPE)
endfunction()

function(_cuda_portable_is_vendor_library out file_name)
  get_property(pattern GLOBAL PROPERTY _cuda_portable_vendor_pattern)
  if(NOT pattern)
    _cuda_portable_read_data(json libraries)
    _cuda_portable_json_strings(names "${json}" vendor_libraries)
    # The tool knows the device runtime by its symbols.
    list(REMOVE_ITEM names cudadevrt)
    list(JOIN names "|" pattern)
    set_property(GLOBAL PROPERTY _cuda_portable_vendor_pattern "${pattern}")
  endif()
  if(file_name MATCHES "(^|/|^-l:?)(lib)?(${pattern})(_[^/]*(static|device)[^/]*|[^/]*[.]a)$")
    set(${out} TRUE PARENT_SCOPE)
  else()
    set(${out} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets `out` to the plan's parts for one linked item, to nothing, or to "vendor".
function(_cuda_portable_library_parts out item)
  set(${out} "" PARENT_SCOPE)
  foreach(property IN ITEMS TYPE IMPORTED CUDA_PORTABLE_IMAGES CUDA_PORTABLE_SCOPED_IMAGES)
    _cuda_portable_target_property(${property} "${item}" ${property})
  endforeach()
  _cuda_portable_json_words(images "${CUDA_PORTABLE_IMAGES}")
  _cuda_portable_json_words(scoped "${CUDA_PORTABLE_SCOPED_IMAGES}")
  set(extra ", \"images\": ${images}, \"scoped_images\": ${scoped}")
  if(TYPE STREQUAL "SHARED_LIBRARY")
    string(APPEND extra ", \"shared\": true")
  endif()
  if(TYPE AND NOT IMPORTED)
    get_target_property(item "${item}" NAME)
    if(NOT CUDA_PORTABLE_IMAGES AND TYPE STREQUAL "SHARED_LIBRARY")
      _cuda_portable_cuda_sources(sources ${item})
      _cuda_portable_dependencies(inner ${item} link)
      if(NOT sources AND NOT inner)
        return()
      endif()
    endif()
    _cuda_portable_scope_parts(parts ${item})
    set(part "{\"name\": \"${item}\", \"owner\": \"library\", \"files\": [\"$<TARGET_FILE:${item}>\"]${extra}}")
    if(TYPE STREQUAL "OBJECT_LIBRARY")
      _cuda_portable_objects_part(part ${item} library ${item} "${extra}")
    endif()
    set(${out} ${parts} "${part}" PARENT_SCOPE)
    return()
  endif()
  set(file "${item}")
  if(IMPORTED)
    _cuda_portable_target_property(file "${item}" LOCATION)
  endif()
  _cuda_portable_is_vendor_library(is_vendor "${file}")
  if(is_vendor)
    set(${out} vendor PARENT_SCOPE)
  elseif(IS_ABSOLUTE "${file}" AND (CUDA_PORTABLE_IMAGES OR file MATCHES "[.](a|o)$"))
    _cuda_portable_json_string(name "${item}")
    _cuda_portable_json_string(file "${file}")
    set(${out} "{\"name\": ${name}, \"owner\": \"imported\", \"files\": [${file}]${extra}}" PARENT_SCOPE)
  endif()
endfunction()

# The part of the file that all targets of a table share.
function(_cuda_portable_table_json out table plan)
  get_property(json GLOBAL PROPERTY _cuda_portable_table_${table}_json)
  if(NOT json)
    get_property(gpus GLOBAL PROPERTY _cuda_portable_table_${table}_gpus)
    get_property(images GLOBAL PROPERTY _cuda_portable_plan_${plan}_images)
    get_property(compat GLOBAL PROPERTY _cuda_portable_table_${table}_compat)
    get_property(bin GLOBAL PROPERTY _cuda_portable_toolkit_bin)
    set(rows "")
    foreach(record IN LISTS gpus)
      _cuda_portable_unpack_gpu("${record}")
      list(
        APPEND rows
        "{\"name\": \"${gpu_name}\", \"sm\": ${gpu_sm}, \"class\": \"${gpu_class}\", \"host\": \"${gpu_host}\", \
\"driver\": \"${gpu_driver}\", \"forward_compat\": \"${compat}\", \"image\": \"${gpu_image}\"}"
      )
    endforeach()
    list(JOIN rows ",\n    " rows)
    _cuda_portable_json_words(images "${images}")
    _cuda_portable_json_string(ptxas "${bin}/ptxas")
    set(json "  \"gpus\": [\n    ${rows}\n  ],\n  \"images\": ${images},\n  \"ptxas\": ${ptxas}")
    set_property(GLOBAL PROPERTY _cuda_portable_table_${table}_json "${json}")
  endif()
  set(${out} "${json}" PARENT_SCOPE)
endfunction()

# Clang, and nvcc under device LTO, build a cubin for an architecture that was asked for as PTX alone.
function(_cuda_portable_unavoidable_cubins out target)
  get_property(compiler_id GLOBAL PROPERTY _cuda_portable_compiler_id)
  get_target_property(uses_lto ${target} INTERPROCEDURAL_OPTIMIZATION)
  get_target_property(is_separable ${target} CUDA_SEPARABLE_COMPILATION)
  set(cubins "")
  if(compiler_id STREQUAL "Clang" OR uses_lto OR is_separable)
    get_target_property(cubins ${target} CUDA_PORTABLE_IMAGES)
    list(TRANSFORM cubins REPLACE "^compute_" "sm_")
  endif()
  set(${out} "${cubins}" PARENT_SCOPE)
endfunction()

function(
  _cuda_portable_write_plan_file
  target
  plan
  table
  tolerated
  require_jit
)
  _cuda_portable_objects_part(parts ${target} target ${target} "")
  get_property(has_scopes TARGET ${target} PROPERTY _CUDA_PORTABLE_BUILT_SCOPES SET)
  if(has_scopes)
    _cuda_portable_scope_parts(scope_parts ${target})
    list(PREPEND parts ${scope_parts})
  endif()
  _cuda_portable_object_libraries(items ${target})
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL "STATIC_LIBRARY")
    _cuda_portable_dependencies(linked ${target} link)
    list(APPEND items ${linked})
    list(REMOVE_DUPLICATES items)
  endif()
  get_property(settings TARGET ${target} PROPERTY _CUDA_PORTABLE_VERIFY)
  foreach(item IN LISTS items)
    _cuda_portable_library_parts(more "${item}")
    list(APPEND parts ${more})
  endforeach()
  if("vendor" IN_LIST parts)
    list(REMOVE_ITEM parts vendor)
    string(APPEND settings "  \"links_vendor_code\": true,\n")
  endif()
  if(require_jit)
    string(APPEND settings "  \"require_jit\": true,\n")
  endif()
  _cuda_portable_unavoidable_cubins(cubins ${target})
  if(tolerated OR cubins)
    list(APPEND tolerated ${cubins})
    _cuda_portable_json_words(tolerated "${tolerated}")
    string(APPEND settings "  \"tolerated_images\": ${tolerated},\n")
  endif()
  list(JOIN parts ",\n    " parts)
  _cuda_portable_table_json(shared ${table} ${plan})
  set(
    json
    "{\n  \"schema\": 1,\n  \"target\": \"${target}\",\n  \"binary\": \"$<TARGET_FILE:${target}>\",\n\
${settings}${shared},\n  \"parts\": [\n    ${parts}\n  ]\n}\n"
  )
  get_property(file TARGET ${target} PROPERTY _CUDA_PORTABLE_PLAN_FILE)
  file(GENERATE OUTPUT "${file}" CONTENT "${json}")
  # The id is part of the check's command line, so that a new plan runs the check again.
  string(MD5 id "${json}")
  set_property(TARGET ${target} PROPERTY _CUDA_PORTABLE_PLAN_ID ${id})
endfunction()
