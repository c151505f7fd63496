# Walks what targets link, and what they compile.

# An imported target is invisible outside its directory, so its properties are noted when that directory ends.
function(_cuda_portable_remember_imported_targets)
  get_property(targets DIRECTORY PROPERTY IMPORTED_TARGETS)
  foreach(target IN LISTS targets)
    foreach(
      property
      IN
      ITEMS
        TYPE
        IMPORTED
        INTERFACE_LINK_LIBRARIES
        INTERFACE_COMPILE_OPTIONS
        INTERFACE_LINK_OPTIONS
        INTERFACE_SOURCES
        INTERFACE_POSITION_INDEPENDENT_CODE
        LOCATION
        CUDA_PORTABLE_METADATA
        CUDA_PORTABLE_GPUS
        CUDA_PORTABLE_IMAGES
        CUDA_PORTABLE_SCOPED_IMAGES
        CUDA_PORTABLE_NEEDS_DEVICE_LINK
    )
      _cuda_portable_target_property(value ${target} ${property})
      set_property(GLOBAL PROPERTY _cuda_portable_imported_${target}_${property} "${value}")
    endforeach()
  endforeach()
endfunction()

# Empty if there is no such target or property.
function(_cuda_portable_target_property out target property)
  if(NOT TARGET "${target}")
    get_property(value GLOBAL PROPERTY "_cuda_portable_imported_${target}_${property}")
  elseif(property STREQUAL "LOCATION")
    # Reading LOCATION itself is an error where the package gave none.
    get_property(configurations TARGET "${target}" PROPERTY IMPORTED_CONFIGURATIONS)
    string(TOUPPER "${CMAKE_BUILD_TYPE};${configurations}" suffixes)
    list(TRANSFORM suffixes PREPEND _)
    foreach(suffix IN LISTS suffixes ITEMS "")
      get_property(value TARGET "${target}" PROPERTY IMPORTED_LOCATION${suffix})
      if(value)
        break()
      endif()
    endforeach()
  else()
    get_property(value TARGET "${target}" PROPERTY "${property}")
  endif()
  set(${out} "${value}" PARENT_SCOPE)
endfunction()

# The absolute paths of a target's sources, as far as they are known while configuring.
function(_cuda_portable_sources out target)
  get_target_property(directory ${target} SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  if(sources MATCHES "[$]<")
    _cuda_portable_evaluate(sources "${sources}" FALSE)
    list(FILTER sources EXCLUDE REGEX "^$|[?]")
  endif()
  set(paths "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${directory}" NORMALIZE OUTPUT_VARIABLE path)
    if(NOT EXISTS "${path}")
      get_target_property(binary_directory ${target} BINARY_DIR)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${binary_directory}" NORMALIZE OUTPUT_VARIABLE path)
    endif()
    list(APPEND paths "${path}")
  endforeach()
  set(${out} "${paths}" PARENT_SCOPE)
endfunction()

# The target's source entries and those that its dependencies pass on, as written.
function(_cuda_portable_source_entries out target)
  get_property(entries TARGET ${target} PROPERTY SOURCES)
  _cuda_portable_dependencies(dependencies ${target} usage)
  foreach(dependency IN LISTS dependencies)
    _cuda_portable_target_property(more "${dependency}" INTERFACE_SOURCES)
    string(APPEND entries ";${more}")
  endforeach()
  set(${out} "${entries}" PARENT_SCOPE)
endfunction()

function(_cuda_portable_cuda_sources out target)
  _cuda_portable_sources(paths ${target})
  set(compiled "")
  foreach(path IN LISTS paths)
    get_source_file_property(language "${path}" TARGET_DIRECTORY ${target} LANGUAGE)
    if(language STREQUAL "CUDA" OR (NOT language AND path MATCHES "[.]cu$"))
      get_source_file_property(is_header "${path}" TARGET_DIRECTORY ${target} HEADER_FILE_ONLY)
      if(NOT is_header)
        list(APPEND compiled "${path}")
      endif()
    endif()
  endforeach()
  set(${out} "${compiled}" PARENT_SCOPE)
endfunction()

function(_cuda_portable_linked_items out target property mode)
  _cuda_portable_target_property(items "${target}" ${property})
  if(items MATCHES "[$]<")
    string(COMPARE NOTEQUAL ${mode} usage for_link)
    _cuda_portable_evaluate(items "${items}" ${for_link})
  endif()
  list(FILTER items EXCLUDE REGEX "^(::@.*|debug|optimized|general|[?]|)$")
  set(${out} "${items}" PARENT_SCOPE)
endfunction()

# Whether the walk should report this item. Keeping only these keeps long chains of libraries linear.
function(_cuda_portable_is_of_interest out item mode)
  _cuda_portable_target_property(type "${item}" TYPE)
  _cuda_portable_target_property(imported "${item}" IMPORTED)
  set(interesting FALSE)
  if(imported)
    _cuda_portable_target_property(interesting "${item}" CUDA_PORTABLE_METADATA)
  endif()
  if(interesting)
  elseif(mode STREQUAL "usage")
    _cuda_portable_target_property(compile_options "${item}" INTERFACE_COMPILE_OPTIONS)
    _cuda_portable_target_property(link_options "${item}" INTERFACE_LINK_OPTIONS)
    _cuda_portable_set_flag_hint()
    _cuda_portable_target_property(sources "${item}" INTERFACE_SOURCES)
    _cuda_portable_target_property(needs_pic "${item}" INTERFACE_POSITION_INDEPENDENT_CODE)
    if(
      sources
      OR needs_pic
      OR item MATCHES "^CudaPortable::preflight$"
      OR "${compile_options};${link_options}" MATCHES "${flag_hint}"
    )
      set(interesting TRUE)
    endif()
  elseif(NOT type MATCHES "^(INTERFACE_LIBRARY|EXECUTABLE)$")
    set(interesting TRUE)
  endif()
  set(${out} "${interesting}" PARENT_SCOPE)
endfunction()

# The items of interest among `root` and all that it brings along. Mode `usage` follows what passes on compile
# options; mode `link` follows everything that is linked or loaded; mode `device` stops where a device link was done.
function(_cuda_portable_walk out root mode)
  set(found "")
  set(queue "${root}")
  while(NOT queue STREQUAL "")
    list(POP_BACK queue item)
    if(DEFINED "seen_${item}")
      continue()
    endif()
    set("seen_${item}" TRUE)
    get_property(known GLOBAL PROPERTY "_cuda_portable_walk_${mode}_${item}")
    if(known)
      list(POP_FRONT known)
      list(APPEND found ${known})
      continue()
    endif()
    if(mode STREQUAL "device")
      _cuda_portable_target_property(type "${item}" TYPE)
      _cuda_portable_target_property(is_resolved "${item}" CUDA_RESOLVE_DEVICE_SYMBOLS)
      if(is_resolved OR type STREQUAL "SHARED_LIBRARY")
        continue()
      endif()
    endif()
    _cuda_portable_is_of_interest(interesting "${item}" ${mode})
    if(interesting)
      list(APPEND found "${item}")
    endif()
    _cuda_portable_linked_items(next "${item}" INTERFACE_LINK_LIBRARIES ${mode})
    if(mode STREQUAL "link")
      _cuda_portable_linked_items(private "${item}" LINK_LIBRARIES ${mode})
      list(APPEND next ${private})
    endif()
    list(APPEND queue ${next})
  endwhile()
  list(REMOVE_DUPLICATES found)
  get_property(is_finishing GLOBAL PROPERTY _cuda_portable_is_finishing)
  if(is_finishing)
    set_property(GLOBAL PROPERTY "_cuda_portable_walk_${mode}_${root}" known ${found})
  endif()
  set(${out} "${found}" PARENT_SCOPE)
endfunction()

function(_cuda_portable_dependencies out target mode)
  set(all "")
  get_property(has_items TARGET ${target} PROPERTY LINK_LIBRARIES SET)
  if(has_items)
    _cuda_portable_linked_items(items ${target} LINK_LIBRARIES ${mode})
    foreach(item IN LISTS items)
      _cuda_portable_walk(found "${item}" ${mode})
      list(APPEND all ${found})
    endforeach()
    list(REMOVE_DUPLICATES all)
  endif()
  set(${out} "${all}" PARENT_SCOPE)
endfunction()
