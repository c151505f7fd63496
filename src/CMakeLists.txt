# GCC 12 garbles a std::filesystem::path that is not ASCII there.
if(WIN32 AND (NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13))
  message(
    FATAL_ERROR
    "The cuda-portable tool needs MinGW's GCC 13 or newer on Windows. It then checks what MSVC and nvcc build: see docs/installing.md. "
    "Or configure with -DCUDA_PORTABLE_BUILD_TOOL=OFF for the CMake functions alone."
  )
endif()
include("${PROJECT_SOURCE_DIR}/cmake/build/Dependencies.cmake")

add_library(cuda_portable_warnings INTERFACE)
target_compile_options(
  cuda_portable_warnings
  INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
)

function(_cuda_portable_embed name file dependency)
  set(header "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.hpp")
  set(script "${PROJECT_SOURCE_DIR}/cmake/build/EmbedFile.cmake")
  add_custom_command(
    OUTPUT "${header}"
    COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DINPUT=${file}" "-DOUTPUT=${header}" -P "${script}"
    DEPENDS "${dependency}" "${script}"
    VERBATIM
  )
  target_sources(cuda_portable_core PRIVATE "${header}")
  target_sources(embedded_files PRIVATE "${header}")
endfunction()

# All that must exist before the tool's sources compile; cmake/build/ToolSteps.cmake asks for it.
add_custom_target(embedded_files)

add_library(cuda_portable_core STATIC)
set(system_folder posix)
if(WIN32)
  set(system_folder windows)
endif()
file(GLOB headers RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS "*/*.hpp")
list(TRANSFORM headers REPLACE "/.*" "" OUTPUT_VARIABLE components)
list(REMOVE_DUPLICATES components)
foreach(component IN LISTS components)
  file(GLOB sources CONFIGURE_DEPENDS "${component}/*.cpp" "${component}/${system_folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "(/main|/cli/[a-z_]+_options)[.]cpp$")
  target_sources(cuda_portable_core PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${component})
endforeach()
# It includes the system's <elf.h>, whose macros have the names of our own constants.
set_source_files_properties(os/posix/shared_library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
file(GLOB tables CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/data/*.json")
foreach(table IN LISTS tables)
  get_filename_component(name "${table}" NAME_WE)
  _cuda_portable_embed(${name}_json "${table}" "${table}")
endforeach()
foreach(shell IN ITEMS bash zsh fish)
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/help/completion/cuda-portable.${shell}")
  _cuda_portable_embed(completion_${shell} "${script}" "${script}")
endforeach()
file(GLOB python_files CONFIGURE_DEPENDS stand_in/python/*.py)
foreach(script IN LISTS python_files)
  get_filename_component(name "${script}" NAME_WE)
  string(REPLACE "_cuda_portable_" "" name "${name}")
  _cuda_portable_embed(python_${name} "${script}" "${script}")
endforeach()
file(GLOB preset_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/presets/*.json")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preset_files})
set(all_presets "{}")
foreach(preset_file IN LISTS preset_files)
  file(READ "${preset_file}" text)
  string(APPEND all_presets ",${text}")
endforeach()
file(CONFIGURE OUTPUT presets.json CONTENT "[@all_presets@]" @ONLY)
_cuda_portable_embed(presets_json "${CMAKE_CURRENT_BINARY_DIR}/presets.json" "${CMAKE_CURRENT_BINARY_DIR}/presets.json")
if(WIN32)
  # The commands that would use the module skip there.
  file(CONFIGURE OUTPUT no_module CONTENT "")
  _cuda_portable_embed(audit_module "${CMAKE_CURRENT_BINARY_DIR}/no_module" "${CMAKE_CURRENT_BINARY_DIR}/no_module")
  target_sources(cuda_portable_core INTERFACE os/windows/program.rc)
  # The limits on nesting were chosen for a stack of Linux's size.
  target_link_options(cuda_portable_core INTERFACE LINKER:--stack,0x800000)
  target_compile_options(cuda_portable_core PUBLIC -Wa,-mbig-obj)
else()
  add_subdirectory(device/module)
  _cuda_portable_embed(audit_module "$<TARGET_FILE:audit_module>" audit_module)
endif()
include(wrapped_build/preload/Preload.cmake)
# Headers dominate the compile time, and users of add_subdirectory wait for it.
set_target_properties(cuda_portable_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
# Larger files than one for each component halve the work of a build from nothing, and need more memory.
if(CUDA_PORTABLE_UNITY_BATCH_SIZE)
  set_target_properties(
    cuda_portable_core
    PROPERTIES UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE ${CUDA_PORTABLE_UNITY_BATCH_SIZE}
  )
endif()
target_compile_features(cuda_portable_core PUBLIC cxx_std_20)
target_include_directories(cuda_portable_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(cuda_portable_core SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(
  cuda_portable_core
  PUBLIC fmt::fmt-header-only cuda_portable_warnings
  PRIVATE cuda_portable_dependencies
)

file(GLOB option_sources CONFIGURE_DEPENDS cli/*_options.cpp)
add_executable(cli cli/main.cpp ${option_sources})
target_compile_definitions(cli PRIVATE CUDA_PORTABLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(cli PRIVATE cuda_portable_core CLI11::CLI11)
set_target_properties(
  cli
  PROPERTIES
    OUTPUT_NAME cuda-portable
    UNITY_BUILD ON
    UNITY_BUILD_BATCH_SIZE 0
    # The expression stops multi-config generators from adding a folder.
    RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>"
    INSTALL_RPATH_USE_LINK_PATH ON
)
