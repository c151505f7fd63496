# Broken on purpose: the library has cubins for today's GPUs and nothing for tomorrow's. Building fails.
cmake_minimum_required(VERSION 3.25)
project(broken LANGUAGES CXX CUDA)
find_package(CudaPortable REQUIRED)
enable_testing()

set(kernels "${CMAKE_CURRENT_SOURCE_DIR}/../../../kernels")
add_library(solver STATIC "${kernels}/reduction.cu" "${kernels}/matmul_tiled.cu")
set_property(TARGET solver PROPERTY CUDA_ARCHITECTURES 80-real 90-real)

add_executable(app "${kernels}/self_test.cu")
target_link_libraries(app PRIVATE solver CudaPortable::preflight)
cuda_target_architectures(app GPUS A100 H100)
cuda_verify_fatbin(app)
