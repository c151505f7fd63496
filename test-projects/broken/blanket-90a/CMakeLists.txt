# Broken on purpose: 90a on every file ties the whole program to Hopper. Configuring fails.
cmake_minimum_required(VERSION 3.25)
project(broken LANGUAGES CXX CUDA)
find_package(CudaPortable REQUIRED)
enable_testing()

set(kernels "${CMAKE_CURRENT_SOURCE_DIR}/../../../kernels")
add_executable(app "${kernels}/self_test.cu" "${kernels}/reduction.cu" "${kernels}/matmul_tiled.cu")
target_link_libraries(app PRIVATE CudaPortable::preflight)
cuda_target_architectures(app GPUS A100 90a)
