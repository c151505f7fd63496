# Has a project() of its own in inner, a fetched one in its own tree, and one without device code.
cmake_minimum_required(VERSION 3.25)
project(p LANGUAGES CXX CUDA)
find_package(CudaPortable REQUIRED)
cuda_portable_project(GPUS A100 ${CALL})

add_subdirectory(inner)
add_subdirectory(plain)
include(FetchContent)
FetchContent_Declare(fetched SOURCE_DIR "${PROJECT_SOURCE_DIR}/third_party")
FetchContent_MakeAvailable(fetched)
file(
  GENERATE OUTPUT built
  CONTENT "$<TARGET_PROPERTY:inner,CUDA_ARCHITECTURES> $<TARGET_PROPERTY:fetched,CUDA_ARCHITECTURES>"
)
