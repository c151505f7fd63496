# It links with Clang only; scripts/fuzz builds it.
add_executable(fuzz fuzz.cpp)
target_link_libraries(fuzz PRIVATE cuda_portable_core)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
