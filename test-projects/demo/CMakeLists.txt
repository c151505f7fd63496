cmake_minimum_required(VERSION 3.25)
project(demo LANGUAGES CXX CUDA)
find_package(CudaPortable REQUIRED)
enable_testing()

set(kernels "${CMAKE_CURRENT_SOURCE_DIR}/../../kernels")
add_executable(
  demo
  "${kernels}/self_test.cu"
  "${kernels}/reduction.cu"
  "${kernels}/matmul_tiled.cu"
  "${kernels}/matmul_wgmma.cu"
)
target_compile_features(demo PRIVATE cuda_std_17)
target_link_libraries(demo PRIVATE CudaPortable::preflight)

# PTX ALL lets one H100 rehearse the code of the T4 and the A100.
cuda_target_architectures(demo GPUS T4 A100 H100 PTX ALL)
cuda_target_architectures(demo SOURCES "${kernels}/matmul_wgmma.cu" ARCHITECTURES 90a OPTIONAL)
cuda_require_driver_floor(demo DRIVER 580.65.06)
cuda_verify_fatbin(demo)
cuda_install_tests(demo DESTINATION tests)
