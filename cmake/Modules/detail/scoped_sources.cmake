# SOURCES ... ARCHITECTURES. CMake has no per-source architectures, so the files move to an OBJECT library, the scope,
# which takes on every other setting of the target when configuring ends.

function(_cuda_portable_add_scope target files architectures optional)
  _cuda_portable_query_compiler()
  set(names "")
  foreach(text IN LISTS architectures)
    string(TOLOWER "${text}" name)
    if(NOT name MATCHES "^(sm_?)?([1-9][0-9]?)[.]?([0-9][af])$")
      _cuda_portable_report(
        FATAL_ERROR "cuda_target_architectures: ARCHITECTURES takes suffixed architectures such as 90a or 100f, not '${text}'."
        "Plain architectures follow from the target's GPUS."
      )
    endif()
    list(APPEND names ${CMAKE_MATCH_2}${CMAKE_MATCH_3})
  endforeach()
  list(REMOVE_DUPLICATES names)

  _cuda_portable_sources(known ${target})
  get_target_property(target_directory ${target} SOURCE_DIR)
  get_property(scoped TARGET ${target} PROPERTY _CUDA_PORTABLE_SCOPED_FILES)
  set(paths "")
  foreach(file IN LISTS files)
    foreach(base IN ITEMS "${CMAKE_CURRENT_SOURCE_DIR}" "${target_directory}" "${CMAKE_CURRENT_BINARY_DIR}")
      cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${base}" NORMALIZE OUTPUT_VARIABLE path)
      if(EXISTS "${path}" OR path IN_LIST known)
        break()
      endif()
    endforeach()
    get_source_file_property(generated "${path}" GENERATED)
    if(NOT EXISTS "${path}" AND NOT path IN_LIST known AND NOT generated)
      _cuda_portable_report(FATAL_ERROR "cuda_target_architectures: '${file}' in SOURCES does not exist and is no source of ${target}.")
    elseif(path IN_LIST scoped)
      _cuda_portable_report(
        FATAL_ERROR "cuda_target_architectures: ${file} is in SOURCES twice for ${target}."
        "Fix: name all of its architectures in one call."
      )
    endif()
    list(APPEND paths "${path}")
  endforeach()

  get_property(scopes TARGET ${target} PROPERTY _CUDA_PORTABLE_SCOPES)
  list(LENGTH scopes count)
  list(JOIN names "_" label)
  set(scope ${target}_sm${label}_${count})
  add_library(${scope} OBJECT EXCLUDE_FROM_ALL ${paths})
  set_target_properties(
    ${scope}
    PROPERTIES
      _CUDA_PORTABLE_SCOPE_OF ${target}
      _CUDA_PORTABLE_WANTED "${names}"
      _CUDA_PORTABLE_OPTIONAL ${optional}
      CUDA_ARCHITECTURES OFF
      LINKER_LANGUAGE CUDA
      EXPORT_COMPILE_COMMANDS OFF
      UNITY_BUILD OFF
      # Out of the device link, whose image would carry this code under a portable label.
      CUDA_SEPARABLE_COMPILATION OFF
      INTERPROCEDURAL_OPTIMIZATION OFF
  )
  set_property(TARGET ${target} APPEND PROPERTY _CUDA_PORTABLE_SCOPES ${scope})
  set_property(TARGET ${target} APPEND PROPERTY _CUDA_PORTABLE_SCOPED_FILES ${paths})
endfunction()

# The scope lies in the caller's directory, which need not be the target's.
function(_cuda_portable_inherit_directory scope target)
  get_target_property(here ${scope} BINARY_DIR)
  get_target_property(there ${target} BINARY_DIR)
  if(here STREQUAL there)
    return()
  endif()
  _cuda_portable_flag_variables(variables)
  foreach(variable IN LISTS variables)
    get_directory_property(given DIRECTORY "${here}" DEFINITION ${variable})
    get_directory_property(wanted DIRECTORY "${there}" DEFINITION ${variable})
    string(REPLACE "${given}" "" wanted "${wanted}")
    string(REPLACE ">" "$<ANGLE-R>" wanted "${wanted}")
    set(option "SHELL:${wanted}")
    if(variable MATCHES "^CMAKE_CUDA_FLAGS_(.+)$")
      set(option "$<$<CONFIG:${CMAKE_MATCH_1}>:${option}>")
    endif()
    set_property(TARGET ${scope} APPEND PROPERTY COMPILE_OPTIONS "${option}")
  endforeach()
  get_directory_property(includes_itself DIRECTORY "${there}" DEFINITION CMAKE_INCLUDE_CURRENT_DIR)
  if(includes_itself)
    get_target_property(source_directory ${target} SOURCE_DIR)
    target_include_directories(${scope} BEFORE PRIVATE "${there}" "${source_directory}")
  endif()
endfunction()

function(_cuda_portable_inherit_settings scope target)
  foreach(property IN ITEMS INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES)
    set_property(TARGET ${scope} PROPERTY ${property} "$<TARGET_PROPERTY:${target},${property}>")
  endforeach()
  foreach(
    property
    IN
    ITEMS
      CUDA_STANDARD
      CUDA_STANDARD_REQUIRED
      CUDA_EXTENSIONS
      CXX_STANDARD
      CUDA_VISIBILITY_PRESET
      VISIBILITY_INLINES_HIDDEN
      POSITION_INDEPENDENT_CODE
      COMPILE_FLAGS
      COMPILE_WARNING_AS_ERROR
      CUDA_COMPILER_LAUNCHER
      CUDA_RUNTIME_LIBRARY
      MSVC_RUNTIME_LIBRARY
      EXPORT_COMPILE_COMMANDS
      JOB_POOL_COMPILE
      FOLDER
  )
    get_property(value TARGET ${target} PROPERTY ${property})
    set_property(TARGET ${scope} PROPERTY ${property} ${value})
  endforeach()
  _cuda_portable_configurations(configurations)
  foreach(configuration IN LISTS configurations)
    set_property(TARGET ${scope} PROPERTY INTERPROCEDURAL_OPTIMIZATION_${configuration} OFF)
  endforeach()
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(SHARED|MODULE)_")
    get_target_property(symbol ${target} DEFINE_SYMBOL)
    if(symbol MATCHES "-NOTFOUND$")
      string(MAKE_C_IDENTIFIER "${target}_EXPORTS" symbol)
    endif()
    set_property(TARGET ${scope} APPEND PROPERTY COMPILE_DEFINITIONS ${symbol})
  endif()
  _cuda_portable_dependencies(dependencies ${target} usage)
  foreach(dependency IN LISTS dependencies)
    _cuda_portable_target_property(needs_pic "${dependency}" INTERFACE_POSITION_INDEPENDENT_CODE)
    if(needs_pic)
      set_property(TARGET ${scope} PROPERTY POSITION_INDEPENDENT_CODE ON)
    endif()
  endforeach()
  _cuda_portable_inherit_directory(${scope} ${target})
  get_target_property(directory ${target} BINARY_DIR)
  get_directory_property(flags DIRECTORY "${directory}" DEFINITION CMAKE_CUDA_FLAGS)
  get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
  if("${flags};${options}" MATCHES "(-rdc|--relocatable-device-code)[= ;]true")
    set_property(TARGET ${scope} APPEND PROPERTY COMPILE_OPTIONS -rdc=false)
  endif()
  get_property(files TARGET ${scope} PROPERTY SOURCES)
  foreach(file IN LISTS files)
    foreach(
      property
      IN
      ITEMS LANGUAGE COMPILE_OPTIONS COMPILE_FLAGS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES OBJECT_DEPENDS
    )
      get_source_file_property(value "${file}" TARGET_DIRECTORY ${target} ${property})
      if(value)
        set_source_files_properties("${file}" TARGET_DIRECTORY ${scope} PROPERTIES ${property} "${value}")
      endif()
    endforeach()
  endforeach()
endfunction()

# Whatever generates the target's headers must run before the scope compiles.
function(_cuda_portable_inherit_build_order scope target)
  get_property(prerequisites TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  _cuda_portable_linked_items(items ${target} LINK_LIBRARIES usage)
  foreach(item IN LISTS items)
    _cuda_portable_walk(reached "${item}" link)
    _cuda_portable_target_property(imported "${item}" IMPORTED)
    _cuda_portable_target_property(type "${item}" TYPE)
    set(property INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
    if(imported)
      set(property INTERFACE_INCLUDE_DIRECTORIES)
    endif()
    if(type)
      target_include_directories(
        ${scope}
        SYSTEM
        PRIVATE "$<$<TARGET_EXISTS:${item}>:$<TARGET_PROPERTY:${item},${property}>>"
      )
    endif()
    # Static libraries may link each other in a circle; an OBJECT library may not be part of one.
    if(TARGET "${item}" AND NOT target IN_LIST reached)
      list(APPEND prerequisites "${item}")
    endif()
  endforeach()
  if(prerequisites)
    add_dependencies(${scope} ${prerequisites})
  endif()
  _cuda_portable_sources(sources ${target})
  list(FILTER sources INCLUDE REGEX "[.](h|hh|hpp|hxx|cuh|inc|inl)$")
  set_property(TARGET ${scope} APPEND PROPERTY SOURCES ${sources})
endfunction()

function(_cuda_portable_remove_sources target files)
  get_property(entries TARGET ${target} PROPERTY SOURCES)
  foreach(property IN ITEMS SOURCE_DIR BINARY_DIR)
    get_target_property(base ${target} ${property})
    foreach(entry IN LISTS entries)
      # An entry may be one piece of a generator expression: "$<condition:file", "file" or "file>".
      string(REGEX MATCH "^(.*[$]<.*:)?([^<>]*)(>*)$" unused "${entry}")
      set(opening "${CMAKE_MATCH_1}")
      set(closing "${CMAKE_MATCH_3}")
      set(remainder "${opening}${closing}")
      set(path "${CMAKE_MATCH_2}")
      cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${base}" NORMALIZE)
      if(path IN_LIST files)
        list(FIND entries "${entry}" index)
        list(REMOVE_AT entries ${index})
        if(NOT remainder STREQUAL "")
          list(INSERT entries ${index} "${remainder}")
        endif()
        if(opening AND closing)
          set_property(TARGET ${target} PROPERTY "_CUDA_PORTABLE_CONDITIONAL_${path}" "${opening}${path}${closing}")
        endif()
      endif()
    endforeach()
  endforeach()
  set_property(TARGET ${target} PROPERTY SOURCES "${entries}")
endfunction()

# A file that the target has only under a condition keeps that condition.
function(_cuda_portable_inherit_conditions scope target)
  get_property(files TARGET ${scope} PROPERTY SOURCES)
  # Not compiled; a target must have some source in every configuration.
  set(entries "${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
  foreach(file IN LISTS files)
    get_property(conditional TARGET ${target} PROPERTY "_CUDA_PORTABLE_CONDITIONAL_${file}")
    if(conditional)
      set(file "${conditional}")
    endif()
    list(APPEND entries "${file}")
  endforeach()
  set_property(TARGET ${scope} PROPERTY SOURCES "${entries}")
endfunction()

# An OBJECT library hands on only what it compiled itself, so its users take the scope's objects directly.
function(_cuda_portable_attach_scope scope target)
  set(takers ${target})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "OBJECT_LIBRARY")
    _cuda_portable_all_targets(candidates)
    foreach(candidate IN LISTS candidates)
      _cuda_portable_object_libraries(taken ${candidate})
      get_target_property(type ${candidate} TYPE)
      if(target IN_LIST taken AND type MATCHES "^(EXECUTABLE|STATIC|SHARED|MODULE)")
        list(APPEND takers ${candidate})
      endif()
    endforeach()
  endif()
  set_property(TARGET ${takers} APPEND PROPERTY SOURCES "$<TARGET_OBJECTS:${scope}>")
endfunction()

# Sets `out` to the scope's architectures that are to be built.
function(_cuda_portable_scope_architectures out scope target plan)
  get_property(buildable GLOBAL PROPERTY _cuda_portable_buildable)
  get_property(gpus GLOBAL PROPERTY _cuda_portable_plan_${plan}_gpus)
  get_target_property(wanted ${scope} _CUDA_PORTABLE_WANTED)
  get_target_property(optional ${scope} _CUDA_PORTABLE_OPTIONAL)
  set(kept "")
  foreach(name IN LISTS wanted)
    if(NOT name IN_LIST buildable AND NOT optional)
      _cuda_portable_refuse_suffix(${name} "ARCHITECTURES of ${target}" "Fix: use such a toolkit, or add OPTIONAL.")
    endif()
    set(is_used FALSE)
    foreach(record IN LISTS gpus)
      _cuda_portable_unpack_gpu("${record}")
      if(NOT is_used)
        _cuda_portable_image_runs(is_used sm_${name} ${gpu_sm})
      endif()
    endforeach()
    if(name IN_LIST buildable AND (is_used OR NOT optional))
      list(APPEND kept ${name})
    endif()
  endforeach()
  set(${out} "${kept}" PARENT_SCOPE)
endfunction()

# Sets `out_lines` to what the table should say.
function(_cuda_portable_finish_scopes out_lines target plan)
  get_property(scopes TARGET ${target} PROPERTY _CUDA_PORTABLE_SCOPES)
  get_property(files TARGET ${target} PROPERTY _CUDA_PORTABLE_SCOPED_FILES)
  get_property(allow_specific GLOBAL PROPERTY _cuda_portable_plan_${plan}_allow_specific)
  _cuda_portable_remove_sources(${target} "${files}")
  _cuda_portable_cuda_sources(portable_sources ${target})
  set(lines "")
  set(all_wanted "")
  set(all_kept "")
  foreach(scope IN LISTS scopes)
    _cuda_portable_scope_architectures(kept ${scope} ${target} ${plan})
    get_target_property(wanted ${scope} _CUDA_PORTABLE_WANTED)
    list(APPEND all_wanted ${wanted})
    list(APPEND all_kept ${kept})
    get_target_property(names ${scope} SOURCES)
    list(TRANSFORM names REPLACE "^.*/" "")
    list(JOIN names ", " names)
    if(NOT kept)
      list(JOIN wanted ", " wanted)
      list(APPEND lines "${target}(${names}): not compiled, as ${wanted} is OPTIONAL and not needed or not available")
      continue()
    endif()
    list(TRANSFORM kept REPLACE "^(.+)$" "sm_\\1;compute_\\1" OUTPUT_VARIABLE images)
    if(portable_sources)
      set_property(TARGET ${target} APPEND PROPERTY CUDA_PORTABLE_SCOPED_IMAGES ${images})
    else()
      # With no portable source beside them, these files are the whole target, and the plan's rules hold for them.
      if(kept MATCHES "([0-9]+a)" AND NOT allow_specific)
        _cuda_portable_refuse_blanket(SEND_ERROR "SOURCES, by naming every CUDA source of ${target}," ${CMAKE_MATCH_1})
      endif()
      get_property(planned GLOBAL PROPERTY _cuda_portable_plan_${plan}_images)
      list(TRANSFORM kept REPLACE "^([0-9]+).$" "sm_\\1" OUTPUT_VARIABLE replaced)
      list(REMOVE_ITEM planned ${replaced})
      list(APPEND images ${planned})
    endif()
    _cuda_portable_tidy_images(images)
    _cuda_portable_inherit_settings(${scope} ${target})
    _cuda_portable_inherit_conditions(${scope} ${target})
    _cuda_portable_inherit_build_order(${scope} ${target})
    _cuda_portable_architectures_property(architectures "${images}")
    _cuda_portable_set_images(${scope} "${images}" "${architectures}")
    _cuda_portable_attach_scope(${scope} ${target})
    set_property(TARGET ${scope} PROPERTY CUDA_PORTABLE_IMAGES "${images}")
    set_property(TARGET ${target} APPEND PROPERTY _CUDA_PORTABLE_BUILT_SCOPES ${scope})
    list(JOIN images ", " images)
    list(APPEND lines "${target}(${names}): ${images}")
  endforeach()
  list(REMOVE_DUPLICATES all_wanted)
  foreach(name IN LISTS all_wanted)
    string(TOUPPER "CUDA_PORTABLE_HAS_SM${name}" macro)
    if(name IN_LIST all_kept)
      set_property(TARGET ${target} APPEND PROPERTY COMPILE_DEFINITIONS ${macro}=1)
    else()
      set_property(TARGET ${target} APPEND PROPERTY COMPILE_DEFINITIONS ${macro}=0)
    endif()
  endforeach()
  set(${out_lines} "${lines}" PARENT_SCOPE)
endfunction()
