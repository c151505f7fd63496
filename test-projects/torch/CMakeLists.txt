# A project that uses PyTorch. Configure with -DCMAKE_PREFIX_PATH set to torch.utils.cmake_prefix_path too.
cmake_minimum_required(VERSION 3.25)
project(with_torch LANGUAGES CXX CUDA)
find_package(CudaPortable REQUIRED)
enable_testing()

find_package(Torch REQUIRED)
cuda_remove_architecture_flags()

add_executable(app main.cpp scale.cu)
target_link_libraries(app PRIVATE ${TORCH_LIBRARIES})
cuda_target_architectures(app GPUS "8.0;9.0+PTX")
cuda_verify_fatbin(app)
