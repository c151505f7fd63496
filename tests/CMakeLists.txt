add_subdirectory(unit)
# The other tests run on the build machine; scripts/platforms points some of them at the tool of a cross build.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_program(PYTEST_EXECUTABLE NAMES pytest pytest-3 HINTS "${PROJECT_SOURCE_DIR}/.deps/bin" REQUIRED)
add_test(NAME cmake_vectors COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/vectors.cmake")
file(GLOB cmake_tests CONFIGURE_DEPENDS cmake/*_test.cmake)
foreach(script IN LISTS cmake_tests)
  get_filename_component(name "${script}" NAME_WE)
  string(REGEX REPLACE "_test$" "" name "${name}")
  add_test(NAME cmake_${name} COMMAND "${CMAKE_COMMAND}" -P "${script}")
endforeach()

# The driver's test double, as of today and as before R550. Plain programs load it, so it takes no sanitizer.
foreach(era IN ITEMS current before_r550)
  add_library(libcuda_${era} SHARED double/libcuda.cpp double/libcuda_launches.cpp double/libcuda_memory.cpp)
  add_library(jit_compiler_${era} SHARED double/jit_compiler.cpp)
  set_target_properties(libcuda_${era} PROPERTIES OUTPUT_NAME cuda)
  target_include_directories(libcuda_${era} SYSTEM PRIVATE "${zstd_INCLUDE_DIR}" "${lz4_INCLUDE_DIR}")
  target_link_libraries(libcuda_${era} PRIVATE "${zstd_LIBRARY}" "${lz4_LIBRARY}")
  # As in the real driver, its calls of its own functions pass no audit module.
  target_link_options(libcuda_${era} PRIVATE LINKER:-Bsymbolic)
  set_target_properties(jit_compiler_${era} PROPERTIES OUTPUT_NAME nvidia-ptxjitcompiler)
  foreach(library IN ITEMS libcuda_${era} jit_compiler_${era})
    set_target_properties(
      ${library}
      PROPERTIES SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY double/${era} CXX_STANDARD 20
    )
    target_compile_options(${library} PRIVATE -fno-sanitize=all)
    target_link_options(${library} PRIVATE -fno-sanitize=all)
    target_link_libraries(${library} PRIVATE cuda_portable_warnings ${CMAKE_DL_LIBS})
  endforeach()
endforeach()
target_compile_definitions(libcuda_before_r550 PRIVATE BEFORE_R550)

add_test(
  NAME install
  COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix"
)
set_tests_properties(install PROPERTIES FIXTURES_SETUP package)
file(GLOB suites CONFIGURE_DEPENDS integration/test_*.py)
foreach(suite IN LISTS suites)
  get_filename_component(name "${suite}" NAME_WE)
  string(REGEX REPLACE "^test_" "" name "${name}")
  add_test(
    NAME ${name}
    COMMAND "${PYTEST_EXECUTABLE}" -q -rs -p no:cacheprovider "${suite}"
  )
  set_tests_properties(
    ${name}
    PROPERTIES
      FIXTURES_REQUIRED package
      SKIP_RETURN_CODE 77
      ENVIRONMENT "CUDA_PORTABLE_TEST_BUILD=${PROJECT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1"
  )
endforeach()
# A first run has no timings to go by, and a long suite that starts last leaves the other cores idle.
set_tests_properties(
  libraries
  packaging
  gpu_tests
  whole_program
  matrix
  observations
  PROPERTIES COST 100
)
