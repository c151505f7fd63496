# `app` loads a fatbin that a custom target makes. `query` uses the driver API too, but loads nothing.
cmake_minimum_required(VERSION 3.25)
project(p LANGUAGES CXX CUDA)
find_package(CudaPortable REQUIRED)
find_package(CUDAToolkit REQUIRED)
cuda_portable_project(GPUS T4 A100)

file(CONFIGURE OUTPUT empty.cpp CONTENT "int main() {}\n")
foreach(name IN ITEMS app query)
  add_executable(${name} "${PROJECT_BINARY_DIR}/empty.cpp")
  target_link_libraries(${name} CUDA::cuda_driver)
endforeach()
file(CONFIGURE OUTPUT kernels.cu CONTENT "__global__ void fill(int* out) { *out = 1; }\n")
add_custom_command(
  OUTPUT kernels.fatbin
  COMMAND "${CMAKE_CUDA_COMPILER}" -arch=sm_80 -fatbin -o kernels.fatbin kernels.cu
)
add_custom_target(kernels DEPENDS kernels.fatbin)
add_dependencies(app kernels)
if(VERIFY)
  cuda_verify_fatbin(app FILES kernels.fatbin)
endif()
