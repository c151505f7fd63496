# What the projects above this one have chosen.

# Gives the project that brought `project` in, or nothing.
function(_cuda_portable_project_above out project)
  get_directory_property(above DIRECTORY "${project}" PARENT_DIRECTORY)
  if(above)
    get_directory_property(above DIRECTORY "${above}" DEFINITION PROJECT_BINARY_DIR)
  endif()
  set(${out} "${above}" PARENT_SCOPE)
endfunction()

# Gives whether `value`, which the cache holds for CMAKE_CUDA_ARCHITECTURES, is only CMake's default.
function(_cuda_portable_is_default_architecture out value)
  get_property(_cuda_portable_help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
  set(${out} FALSE PARENT_SCOPE)
  if(_cuda_portable_help STREQUAL "CUDA architectures" AND value MATCHES "^[0-9]+$")
    _cuda_portable_default_architecture(default)
    if(default STREQUAL "" OR value STREQUAL default)
      set(${out} TRUE PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Gives the CMAKE_CUDA_ARCHITECTURES that somebody chose for `directory`, or nothing.
function(_cuda_portable_chosen_architectures out directory)
  get_directory_property(value DIRECTORY "${directory}" DEFINITION CMAKE_CUDA_ARCHITECTURES)
  if(value AND value STREQUAL "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    _cuda_portable_is_default_architecture(is_default "${value}")
    if(is_default)
      # A set() may name the default too. Only with the cache entry out of the way does it show.
      set(cached "${value}")
      set_property(CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY VALUE "")
      get_directory_property(value DIRECTORY "${directory}" DEFINITION CMAKE_CUDA_ARCHITECTURES)
      set_property(CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY VALUE "${cached}")
    endif()
  endif()
  # OFF names none, and neither does what a failed detection leaves behind.
  list(FILTER value INCLUDE REGEX "^(native|all|all-major|[0-9][0-9]+[af]?(-real|-virtual)?)$")
  set(${out} "${value}" PARENT_SCOPE)
endfunction()

# Sets what the projects above `project` ask of it; each may be empty:
#
#   <prefix>_architectures  their CMAKE_CUDA_ARCHITECTURES, each list joined by commas
#   <prefix>_gpus           the GPUS of the outermost cuda_portable_project, unless a list above replaced them
#   <prefix>_driver, _ptx   the outermost DRIVER and PTX
function(_cuda_portable_ask_parents prefix project)
  foreach(field IN ITEMS architectures gpus driver ptx)
    set(above_${field} "")
  endforeach()
  get_directory_property(directory DIRECTORY "${project}" PARENT_DIRECTORY)
  if(directory)
    get_directory_property(outer DIRECTORY "${directory}" DEFINITION PROJECT_BINARY_DIR)
    if(outer)
      _cuda_portable_ask_parents(above "${outer}")
    endif()
    _cuda_portable_read_project(parent "${outer}")
    if(NOT above_architectures AND NOT above_gpus)
      set(above_gpus "${parent_gpus}")
    endif()
    foreach(field IN ITEMS driver ptx)
      if(NOT above_${field})
        set(above_${field} "${parent_${field}}")
      endif()
    endforeach()
    _cuda_portable_chosen_architectures(value "${directory}")
    _cuda_portable_rapids_architectures(resolved)
    # Beside GPUS, the list of rapids-cmake is a default that the parent itself does not build.
    if(NOT above_gpus OR NOT value STREQUAL resolved)
      list(JOIN value "," value)
      list(APPEND above_architectures ${value})
      list(REMOVE_DUPLICATES above_architectures)
    endif()
  endif()
  foreach(field IN ITEMS architectures gpus driver ptx)
    set(${prefix}_${field} "${above_${field}}" PARENT_SCOPE)
  endforeach()
endfunction()
