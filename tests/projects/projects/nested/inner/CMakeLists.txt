project(inner LANGUAGES CUDA)
set(CMAKE_CUDA_ARCHITECTURES 86)
add_library(inner ../solve.cu)
